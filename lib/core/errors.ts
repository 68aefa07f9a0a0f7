/** A job that failed for a reason that the message explains, such as a damaged file. */
export class DrumlinError extends Error {
  /** The name of the error's class. */
  override name = "DrumlinError";
}

/** A request that is wrong as written, such as an unknown option or a value out of limits. */
export class UsageError extends DrumlinError {
  /** The name of the error's class. */
  override name = "UsageError";
}

const blamed = new WeakSet<Error>();

/** Puts a step's name before an error's message, unless an inner step has taken the blame. */
export function blame(step: string, error: unknown): Error {
  if (error instanceof Error && blamed.has(error)) return error;
  const Kind = error instanceof UsageError ? UsageError : DrumlinError;
  const named = new Kind(`${step}: ${messageOf(error)}`, { cause: error });
  blamed.add(named);
  return named;
}

const origins = new WeakMap<Error, object>();

/** Remembers the terrain, or the line of the report, at which an error arose. */
export function withOrigin<E>(origin: object, error: E): E {
  if (error instanceof Error) origins.set(error, origin);
  return error;
}

/** Where an error arose, if that is known. Its message gives only the kind of step. */
export function originOf(error: unknown): object | undefined {
  return origins.get(error as Error);
}

/** The message of anything thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
