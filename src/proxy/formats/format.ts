import type { JsonObject } from '../../common/json';
import type { ReplyEditor } from '../reply-editor';
import type { RequestEditor } from '../request-editor';
import type { Frame } from '../wire/framing';

/** A provider's wire format: where the text and the calls sit, and how to write a refusal. */
export interface Format {
	collect(body: JsonObject, request: RequestEditor): void;
	/** Why this request, or its reply, could not be screened. Enforce mode refuses it. */
	unscreenable?(body: JsonObject): string | undefined;
	/** Names the history that the provider keeps, where the request does not carry it. */
	continues?(body: JsonObject): string | undefined;
	/** Makes a request agree with what was withheld on earlier turns. Says if it changed it. */
	repair?(body: JsonObject, owed: JsonObject[]): boolean;
	/** Left out where the reply holds no words of a model. */
	replies?(editor: ReplyEditor): ReplyFilter;
}

export interface ReplyFilter {
	/** Takes a stream's next frame, and gives those that may go to the client now. */
	push(frame: Frame): Promise<Frame[]>;
	/** Throws if the stream has ended while a call is held. */
	end(): Frame[];
	/** Edits a reply that is not streamed. */
	whole(body: JsonObject): Promise<unknown>;
	/** The names under which a later request may continue from this reply. */
	readonly names?: Set<string>;
	/** What such a request must add, as the provider still waits for the withheld calls' results. */
	readonly owed?: JsonObject[];
}
