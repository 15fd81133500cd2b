import type { components } from "./schema";

type Schemas = components["schemas"];

/** The API leaves an entity's fields open, since any toolbox can add a kind. */
export interface Entity extends Record<string, unknown> {
  id: string;
  kind: string;
  version: number;
}

export type Op = Schemas["Edit"]["ops"][number];
export type Space = Schemas["SpaceShown"];
export type SpaceContents = Schemas["SpaceContent"];
export type Role = Space["role"];
export type ChangeSet = Schemas["ChangeSetShown"];
export type UndoConflict = Schemas["UndoConflict"];
export type Message = Schemas["Message"];
export type TurnRequest = Schemas["Question"];
export type TurnState = Schemas["TurnState"];
export type TurnResult = NonNullable<TurnState["result"]>;
export type Model = Schemas["ModelInfo"];
export type ModelConfig = Schemas["ModelConfig"];
export type Preset = Schemas["Preset"];
export type KindShown = Schemas["KindShown"];
export type Goal = Schemas["Goal"];
