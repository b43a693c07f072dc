import { crc32 } from "node:zlib";
import { execa } from "execa";
import { chromium } from "playwright-core";
import which from "which";
import { buildQuestions } from "../../src/charxiv/questions.ts";
import type { Chart } from "../../src/charxiv/types.ts";
import { writeJson, writeText } from "../../src/platform/files.ts";
import { descriptiveAnswers, type Known, reasoningAnswers } from "./answers.ts";
import { drawFigure, type Figure, HEIGHT, inventFigure, WIDTH } from "./figures.ts";

// Redraws media/charts, in CharXiv's layout: npx tsx scripts/charts/draw.ts (needs chromium and ffmpeg).
const FOLDER = "media/charts";
const FIGURES = 40;
const PNG_HEADER_BYTES = 33;

function describe(figure: Figure): { chart: Chart; known: Known[] } {
  const { id, rows, columns, panels } = figure;
  const index = (id * 7) % panels.length;
  const location = rows * columns > 1 ? { row: Math.floor(index / columns) + 1, column: (index % columns) + 1 } : null;
  const panel = panels[index];
  if (!panel) throw new Error(`Figure ${id} has no panel.`);
  const answers = descriptiveAnswers(figure, panel);
  const qids = [0, 5, 9, 14].map((offset) => ((id + offset) % answers.length) + 1);
  const place = location ? ` in the subplot at row ${location.row} and column ${location.column}` : "";
  const [query = "", reasoned = ["", ""]] = reasoningAnswers(panel, place)[id % 4] ?? [];
  const known = [...qids.map((qid): Known => answers[qid - 1] ?? ["", ""]), reasoned];
  const chart = {
    id,
    subject: figure.subject,
    year: String(20 + (Math.floor(id / 8) % 4)),
    subplots: panels.length,
    location,
    descriptive: qids.map((qid, at) => ({ qid, answer: known[at]?.[0] ?? "" })),
    reasoning: { query, answer: reasoned[0], type: (id % 4) + 1, source: 1 },
  };
  return { chart, known };
}

/** The simulator has no eyes, so it answers from this text chunk. */
function withFacts(png: Uint8Array, facts: object[]): Buffer {
  const chunk = Buffer.from(`\0\0\0\0tEXtchart-facts\0${JSON.stringify(facts)}\0\0\0\0`, "latin1");
  chunk.writeUInt32BE(chunk.length - 12);
  chunk.writeUInt32BE(crc32(chunk.subarray(4, -4)), chunk.length - 4);
  return Buffer.concat([png.subarray(0, PNG_HEADER_BYTES), chunk, png.subarray(PNG_HEADER_BYTES)]);
}

async function withFewColours(png: Buffer): Promise<Uint8Array> {
  const filter = "split[a][b];[a]palettegen=max_colors=32[p];[b][p]paletteuse=dither=none";
  const args = ["-i", "-", "-vf", filter, "-c:v", "png", "-f", "image2pipe", "-"];
  return (await execa("ffmpeg", args, { input: png, encoding: "buffer" })).stdout;
}

const browser = await chromium.launch({ executablePath: which.sync("chromium"), args: ["--disable-lcd-text"] });
const page = await browser.newPage({ viewport: { width: WIDTH, height: HEIGHT } });
const charts: Chart[] = [];
for (let id = 0; id < FIGURES; id++) {
  const figure = inventFigure(id);
  const { chart, known } = describe(figure);
  charts.push(chart);
  const facts = buildQuestions([chart]).map(({ text }, at) => {
    const [answer, misread] = known[at] ?? [];
    return { asked: text, answer, misread, size: figure.typeSize };
  });
  await page.setContent(`<body style="margin:0">${drawFigure(figure)}`);
  writeText(`${FOLDER}/images/${id}.png`, withFacts(await withFewColours(await page.screenshot()), facts));
}
await browser.close();

function writeByFigure(name: string, entry: (chart: Chart) => object): void {
  const entries = charts.map((chart) => [chart.id, { figure_id: chart.id, ...entry(chart) }]);
  writeJson(`${FOLDER}/${name}_val.json`, Object.fromEntries(entries));
}

writeByFigure("descriptive", ({ subplots, location, descriptive }) => ({
  num_subplots: subplots,
  subplot_loc: location && typeof location === "object" ? [location.row, location.column] : [0, 0],
  qids: descriptive.map(({ qid }) => qid),
  answers: descriptive.map(({ answer }) => answer),
}));
writeByFigure("reasoning", ({ reasoning: { query, answer, type, source } }) => ({
  query,
  answer,
  inst_category: type,
  qa_source: source,
}));
writeByFigure("image_metadata", ({ subject, year }) => ({ category: subject, year }));
