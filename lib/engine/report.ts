/** What one step did. Steps add figures of their own, such as an output's `min` and `max`. */
export interface StepReport {
  /** The node's name. */
  step: string;
  /** The file that it read or wrote. */
  file?: string;
  /** The time that it took, without the time of its inputs. */
  milliseconds: number;
  /** The most threads that worked on it. */
  threads: number;
  /** What a user should know, a sentence each. */
  notes: string[];
  /** For a smoother, the number of cells that it changed. */
  changed?: number;
  /** For a smoother, its largest change to a cell, in the unit of the heights. */
  largestChange?: number;
  /** Other figures. */
  [figure: string]: unknown;
}

/** What a job did. */
export interface Report {
  /** The steps, inputs first. */
  steps: StepReport[];
  /** The time that the whole job took. */
  milliseconds: number;
}

/** How far a job has come. */
export interface Progress {
  /** The name of the node at work. */
  step: string;
  /** The share of the job that is done, from 0 to 1. It never falls. */
  fraction: number;
}
