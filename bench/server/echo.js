// The least that a JSON service can do: the measure that the firewall server is held against.
const server = require('node:http').createServer((request, response) => {
	const chunks = [];
	request.on('data', (chunk) => chunks.push(chunk));
	request.on('end', () => {
		response.setHeader('content-type', 'application/json');
		response.end(JSON.stringify(JSON.parse(Buffer.concat(chunks).toString())));
	});
});
server.listen(0, '127.0.0.1', () =>
	console.log(`Listening on http://127.0.0.1:${server.address().port}`),
);
