const { src, dest } = require('gulp');

exports.default = function copyIconsAndCodex() {
	return src(['icons/*.svg', 'nodes/**/*.node.json'], { base: '.' }).pipe(dest('dist'));
};
