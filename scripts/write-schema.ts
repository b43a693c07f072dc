import * as z from "zod";
import { configSchema } from "../src/change/config.ts";
import { writeJson } from "../src/platform/files.ts";

// Run `npx tsx scripts/write-schema.ts` after a change to configSchema; a test fails until then.
writeJson("schemas/caption-review.schema.json", z.toJSONSchema(configSchema, { target: "draft-7", io: "input" }));
