import { finish } from '../src/common/work';
import { findHiddenText } from '../src/detect/hidden-text';
import { findInjection } from '../src/detect/injection';
import { createSensitiveFinder } from '../src/detect/sensitive';

export const DETECTORS = {
	'Personal data and secrets': createSensitiveFinder(),
	Injection: (text: string) => findInjection(text, 'tool_result'),
	'Hidden text': (text: string) => finish(findHiddenText(text)),
};
