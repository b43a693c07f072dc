import assert from "node:assert/strict";
import { execa } from "execa";
import fc from "fast-check";
import { parseEnvFile } from "../../src/change/env-file.ts";
import { interpolate, literal } from "../../src/change/interpolate.ts";
import { layerVariables } from "../../src/change/variables.ts";
import { UserError } from "../../src/platform/errors.ts";
import { describeTier, findProgram, scratchFolder } from "../support/harness.ts";
import { writeFiles } from "./repository.ts";

function valuesOf(text: string) {
  const variables = layerVariables(parseEnvFile(text, ".env"), () => undefined);
  return Object.fromEntries([...variables.winners.keys()].map((name) => [name, variables.get(name)]));
}

/** `%` stands for `$`. */
const FORMS = Object.entries({
  "plain # comment": "plain",
  "a#b": "a#b",
  "   # no value": "# no value",
  "  spaced out  ": "spaced out",
  "'%SET # kept' # comment": "$SET # kept",
  '"%SET\\n\\"x\\" \\%SET"': 'one\n"x" $SET',
  '"two\nlines"': "two\nlines",
  "'it\\'s'": "it's",
  "%{EMPTY:-a}%{EMPTY-b}%{UNSET-c}%{SET:+d}%{EMPTY:+e}%{EMPTY+f}": "acdf",
  "%{UNSET:-%{EMPTY:-%{SET}}}/x": "one/x",
  '%{UNSET:-{"a":1}}': '{"a":1}',
  "%%SET 5%": "$SET 5$",
  "a=b:c\\n": "a=b:c\\n",
  "кадр 📷": "кадр 📷",
}).map(([written, value], index) => ({ name: `V${index}`, written: written.replaceAll("%", "$"), value }));
const FILE = `SET=one\nexport EMPTY=\n\n# note\n${FORMS.map(({ name, written }) => `${name}=${written}`).join("\n")}`;
const VALUES = { SET: "one", EMPTY: "", ...Object.fromEntries(FORMS.map(({ name, value }) => [name, value])) };

describe("an env file", () => {
  it("gives the same values with any line ends", () => {
    for (const end of ["\n", "\r\n", "\r"]) assert.deepEqual(valuesOf(FILE.replaceAll("\n", end)), VALUES);
  });

  it("names the line of a fault, and never quotes it", () => {
    assert.throws(
      () => valuesOf('A="1\n2"\nsource my-secret'),
      /^UserError: Line 3 of .env is not of the form NAME=value. Correct it and try again.$/,
    );
    assert.throws(() => valuesOf("\nA='open"), /Line 2 of .env opens a quote/);
  });

  it("is refused when its variables multiply without end", () => {
    assert.throws(() => valuesOf(`A=ha\n${"A=$A$A\n".repeat(60)}`), /expands to more than/);
  });

  it("is read or refused with a message, whatever it holds", () => {
    const text = fc.string({ unit: fc.constantFrom(..."AB=:#'\"\\$-+{} \n\r"), maxLength: 40 });
    const readOrRefused = (content: string) => {
      try {
        return Boolean(valuesOf(content));
      } catch (error) {
        return error instanceof UserError;
      }
    };
    fc.assert(fc.property(text, readOrRefused), { seed: 1, numRuns: 2000 });
    fc.assert(
      fc.property(text, (value) => interpolate(literal(value), () => "x", "") === value),
      { seed: 1, numRuns: 500 },
    );
  });
});

describeTier("an env file, beside Compose", ["docker-compose"], () => {
  it("gives the values that Compose gives", async () => {
    const cwd = scratchFolder();
    writeFiles(cwd, {
      ".env": FILE,
      "compose.yaml": `services: {a: {image: a, environment: [${Object.keys(VALUES)}]}}`,
    });
    const { stdout } = await execa(findProgram("docker-compose")!, ["config", "--format", "json"], { cwd });
    assert.deepEqual(JSON.parse(stdout.replaceAll("$$", "$")).services.a.environment, VALUES);
  });
});
