const { readFileSync } = require('node:fs');

// On Linux, maxRSS starts from the size of the parent process.
const peakKilobytes = () =>
	process.platform === 'linux'
		? /VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1]
		: process.resourceUsage().maxRSS;

process.on('exit', () => console.log(`Peak: ${peakKilobytes()} KB`));
