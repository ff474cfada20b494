// Folders of recordings of several sizes, made from the demo's.

import { execFileSync } from "node:child_process";
import { appendFileSync, copyFileSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { demoFiles, readRows, scratchFolder } from "../tests/browser/site.js";

const FPS = 30;

/** `demo`'s frames over and over, up to `most` frames or just past `mostBytes`. Returns how many. */
export function writeRepeated(path, demo, most, mostBytes = Infinity) {
  const [header, ...lines] = readFileSync(demo.recording, "utf8").trim().split("\n");
  const poses = lines.map((line) => line.slice(line.indexOf(",")));
  writeFileSync(path, `${header}\n`);
  let frames = 0;
  while (frames < most && statSync(path).size < mostBytes) {
    const rows = poses.slice(0, most - frames).map((pose) => `${(frames++ / FPS).toFixed(4)}${pose}\n`);
    appendFileSync(path, rows.join(""));
  }
  return frames;
}

const long =
  (hours) =>
  (folder, [demo]) => {
    writeRepeated(join(folder, "take_0.csv"), demo, hours * 3600 * FPS);
    copyFileSync(demo.labels, join(folder, "take_0.labels.csv"));
  };

/** The first `labelled` have labels, as `rename` calls them. */
const many = (count, labelled, rename) => (folder, demos) => {
  let actions = 0;
  for (let number = 0; number < count; number++) {
    const { recording, labels } = demos[number % demos.length];
    copyFileSync(recording, join(folder, `take_${number}.csv`));
    if (number >= labelled) continue;
    const row = ({ start_frame, end_frame, label }) =>
      `${start_frame},${end_frame},${label === "background" ? label : rename(label, actions++)}\n`;
    const rows = readRows(labels).map(row).join("");
    writeFileSync(join(folder, `take_${number}.labels.csv`), `start_frame,end_frame,label\n${rows}`);
  }
};

function short(folder, demos) {
  for (const [number, demo] of demos.slice(0, 2).entries()) {
    writeRepeated(join(folder, `take_${number}.csv`), demo, 10 * FPS);
    const rows = readRows(demo.labels).filter(({ end_frame }) => end_frame <= 10 * FPS);
    const text = [Object.keys(rows[0]), ...rows.map(Object.values)].join("\n");
    if (number === 0) writeFileSync(join(folder, "take_0.labels.csv"), text);
  }
}

const STUDIES = {
  "2 of 10 s": short,
  "500 of 40 s": many(500, 2, (label) => label),
  "100 classes": many(20, 12, (_, action) => `action ${action % 100}`),
  "1 hour": long(1),
  "10 hours": long(10),
};

/** Writes each study that the command line names, or else all, and gives its folder to `measure`. */
export async function eachStudy(measure) {
  const chosen = process.argv.slice(2);
  for (const [name, write] of Object.entries(STUDIES)) {
    if (chosen.length > 0 && !chosen.includes(name)) continue;
    await withScratch(async (t, scratch) => {
      const folder = join(scratch, "study");
      mkdirSync(folder);
      write(folder, demoFiles(scratch));
      // Or the disk would still be busy writing it.
      execFileSync("sync");
      console.log(name);
      console.table(await measure({ t, folder, scratch }));
    });
  }
}

/** Gives `work` a stand-in for a test, which the tests' helpers register their clean-up with, and a folder. */
export async function withScratch(work) {
  const endings = [];
  const t = { after: (ending) => endings.unshift(ending) };
  try {
    return await work(t, scratchFolder(t));
  } finally {
    for (const ending of endings) await ending();
  }
}
