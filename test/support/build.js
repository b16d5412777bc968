const { execSync } = require('node:child_process');

// Tests that start the command line run the real build.
module.exports = () =>
	void execSync('npm run --silent bundle', { stdio: ['ignore', 'ignore', 'inherit'] });
