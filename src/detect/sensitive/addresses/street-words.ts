import { Phrases } from '../phrases';

/** Words that are street types and little else. */
const PLAIN_STREET_TYPES = `street st avenue ave av road rd boulevard blvd lane ln drive dr court ct
	crescent cres terrace highway hwy parkway pkwy pl cir sq`;

/** The other street types of the postal services of the US, the UK, Canada, Australia and India. */
export const OTHER_STREET_TYPES =
	`alley annex arcade bay bayou beach bend bluff branch bridge broadway brook burg bypass
	camp canyon cape causeway center centre chase chowk circle circuit cliff close club colony common
	corner course cove creek crest cross crossing crossroad curve dale dam divide embankment end esplanade
	estate expressway extension fall ferry field flat ford forest forge fork fort freeway garden gate
	gateway glen green grove harbor harbour haven height hill hollow inlet island isle junction key knoll
	lake land landing light loaf lock lodge loop mall manor marg meadow mew mill mission motorway mount
	mountain nagar neck orchard oval overpass parade park pass passage path pike pine place plain plaza
	point port prairie promenade quay radial ramp ranch rapid rest ridge rise river route row rue run
	shoal shore skyway spring spur square station stravenue stream summit ter throughway trace track
	trafficway trail trl tunnel turnpike underpass union vale valley via viaduct view village ville vista
	walk wall way well wharf wood wy wynd yard brae brow croft garth side street road court drive`.replace(
		/\S+/g,
		'$& $&s',
	);

export const STREET_WORDS = new Phrases({
	other: OTHER_STREET_TYPES,
	plain: PLAIN_STREET_TYPES,
	/** Never in a street's name: "5 minutes down the road", "2 TB Hard Drive". */
	never: `a an and or of to in on at by for from with is are was i my your our their this that per down up
		off across along minute minutes min hour hours day days week weeks year years mile miles km am pm
		gb tb mb hard flash usb disk google wheel test people cars more other different supreme
		january february april june july september october november december`,
});
