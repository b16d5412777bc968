import { number, OUTCOMES } from './parts';
import type { JSX } from './visit';

const TOP = 8;
const LABEL_ROOM = 22;
const MAX_LABELS = 7;

export interface Bar {
	label: string;
	/** By decision. */
	counts: Record<string, number>;
}

interface ChartProps {
	title: string;
	bars: Bar[];
	/** Stacked from the bottom. */
	decisions: string[];
	height: number;
}

const compact = new Intl.NumberFormat('en-US', { notation: 'compact' });

/** A round number at or above this one, whose half is round too. */
function axisTop(highest: number): number {
	const magnitude = 10 ** Math.floor(Math.log10(Math.max(highest, 1)));
	return [2, 3, 4, 6, 8, 10]
		.map((factor) => factor * magnitude)
		.find((top) => top >= highest && top % 2 === 0)!;
}

/** Widths are percentages, so the bars stretch with the page while the text keeps its size. */
export function Chart({ title, bars, decisions, height }: ChartProps): JSX.Element {
	const totalOf = ({ counts }: Bar): number =>
		decisions.reduce((sum, decision) => sum + (counts[decision] ?? 0), 0);
	const top = axisTop(Math.max(...bars.map(totalOf)));
	const heightOf = (count: number): number => Math.round((count / top) * height * 10) / 10;
	const across = (slots: number): string => `${((slots / bars.length) * 100).toFixed(2)}%`;
	const floor = TOP + height;
	const labelEvery = Math.ceil(bars.length / MAX_LABELS);

	const column = (bar: Bar, index: number): JSX.Element => {
		const present = decisions.filter((decision) => bar.counts[decision]);
		const figures = present.map((name) => `${OUTCOMES[name].label}: ${number(bar.counts[name])}`);
		let y = floor;
		return (
			<g class="bar">
				<title>{[bar.label, ...figures].join('\n')}</title>
				<rect class="slot" x={across(index)} y={TOP} width={across(1)} height={height} />
				{present.map((decision) => {
					const length = Math.max(heightOf(bar.counts[decision]), 1);
					y -= length;
					return (
						<rect
							class={OUTCOMES[decision].tone}
							x={across(index + 0.15)}
							y={y.toFixed(1)}
							width={across(0.7)}
							height={length}
						/>
					);
				})}
				{(bars.length - 1 - index) % labelEvery === 0 && (
					<text x={across(index + 0.5)} y={floor + 17} text-anchor="middle">
						{bar.label}
					</text>
				)}
			</g>
		);
	};

	const summary = decisions.map((decision) => {
		const total = bars.reduce((sum, { counts }) => sum + (counts[decision] ?? 0), 0);
		return `${number(total)} ${OUTCOMES[decision].label.toLowerCase()}`;
	});
	return (
		<figure class="chart">
			<figcaption class="spread">
				<h2>{title}</h2>
				<span class="row small quiet">
					{decisions.map((decision) => (
						<span class={`dot ${OUTCOMES[decision].tone}`}>{OUTCOMES[decision].label}</span>
					))}
				</span>
			</figcaption>
			<svg role="img" aria-label={`${title}: ${summary.join(', ')}`} height={floor + LABEL_ROOM}>
				{[0, top / 2, top].map((count) => (
					<>
						<line x2="100%" y1={floor - heightOf(count)} y2={floor - heightOf(count)} />
						<text x="-8" y={floor - heightOf(count) + 4} text-anchor="end">
							{compact.format(count)}
						</text>
					</>
				))}
				{bars.map(column)}
			</svg>
		</figure>
	);
}
