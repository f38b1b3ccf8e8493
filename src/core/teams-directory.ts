/** Teams can't be asked for a person by address, nor where a conversation is served, so both are remembered. */
export interface Directory {
  /** An account has one address: its earlier ones are forgotten. */
  savePeople(people: Person[]): Promise<void>;
  people(emails: string[]): Promise<Person[]>;
  savePlace(place: Place): Promise<void>;
  place(id: string): Promise<Place | undefined>;
  /** The General channel of each team, which has the team's id. */
  teams(): Promise<Place[]>;
  /** Forgets a conversation, or a team with its channels. */
  forget(id: string): Promise<void>;
  /** True the first time that it is asked about a saved place. */
  claimGreeting(id: string): Promise<boolean>;
}

export interface Person {
  email: string;
  id: string;
  name: string;
  serviceUrl: string;
}

/** A channel or a chat that the bot is in. */
export interface Place {
  id: string;
  serviceUrl: string;
  /** Only a channel has a team, and only a channel has threads. */
  teamId?: string;
}
