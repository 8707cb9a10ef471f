// Rows of a table as lines of delimited text.
import { Powers } from "../parse/powers";
import { NEWLINE } from "../support/ascii";
import { Pointer } from "../support/pointer";
import { Task } from "../support/task";
import { printNumber, printRounded } from "./decimal";

/** Items are rows. */
@unmanaged
class PrintJob {
  powers: Powers;
  cols: i32;
  /** Row by row: each field's number or, if it is text, where that starts in `texts`. */
  values: Pointer<f64>;
  /** The bytes in each field of text, and 0 for a number. */
  lengths: Pointer<i32>;
  texts: Pointer<u8>;
  delimiter: i32;
  isRounded: bool;
  lines: Lines;
}

/** Text that several tasks write, each in a stretch that has room for the worst case. */
@unmanaged
class Lines {
  tasks: i32;
  bytes: Pointer<u8>;
  starts: Pointer<i32>;
  /** Receives how much each task wrote. */
  lengths: Pointer<i32>;
}

export function printRows(job: PrintJob, task: Task): void {
  const start = job.lines.bytes.from(job.lines.starts[task.index]);
  let end = start;
  for (let row = task.start; row < task.end; row++) end = printRow(job, row, end);
  job.lines.lengths[task.index] = <i32>(end.address - start.address);
}

function printRow(job: PrintJob, row: i32, text: Pointer<u8>): Pointer<u8> {
  const cols = job.cols;
  const values = job.values.from(row * cols);
  const lengths = job.lengths.from(row * cols);
  for (let col = 0; col < cols; col++) {
    const length = lengths[col];
    if (length > 0) {
      const source = job.texts.from(<i32>values[col]);
      for (let at = 0; at < length; at += 16) text.setVector(at, source.vector(at));
      text = text.from(length);
    } else {
      text = job.isRounded ? printRounded(job.powers, values[col], text) : printNumber(job.powers, values[col], text);
    }
    text[0] = <u8>job.delimiter;
    text = text.from(<i32>(col < cols - 1));
  }
  text[0] = NEWLINE;
  return text.from(1);
}

/** Closes the gaps between the tasks' stretches, and gives the length of all. */
export function joinLines(lines: Lines): i32 {
  let length = 0;
  for (let task = 0; task < lines.tasks; task++) {
    lines.bytes.from(length).copyFrom(lines.bytes.from(lines.starts[task]), lines.lengths[task]);
    length += lines.lengths[task];
  }
  return length;
}
