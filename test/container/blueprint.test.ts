import assert from "node:assert/strict";
import { join } from "node:path";
import type { Report } from "../../src/report/types.ts";
import { GT_SERVER } from "../review/support.ts";
import { useSimulators } from "../simulator/client.ts";
import { cli, describeWithData, scratchFolder } from "../support/harness.ts";
import { write } from "../support/runs.ts";
import { blueprintPullRequest, tagBlueprintImages } from "./blueprint.ts";
import { describeWithEngine } from "./engine.ts";

const settingsOf = ({ change }: Pick<Report, "change">) =>
  change!.settings.map(({ name, status }) => `${name} ${status}`);

describeWithData("the blueprint's PRs", () => {
  describeWithEngine("from the CLI, with no profile chosen", ["docker-compose"], function (engine) {
    this.timeout(180_000);
    const serve = useSimulators();
    const home = scratchFolder();
    before(() => tagBlueprintImages(engine()));

    async function checkOut(name: string, variables = {}) {
      const cwd = await blueprintPullRequest(name);
      const env = {
        ...engine().env,
        CAPTION_REVIEW_HOME: home,
        DESC: `pr-${name}`,
        OPENAI_API_KEY: "exported-by-the-shell",
        ...variables,
      };
      const command = (...args: string[]) => cli(args, { cwd, env });
      const options = ["--base", "base", "--judge", "offline", "--gt-url", (await serve(GT_SERVER)).url];
      const run = (...args: string[]) =>
        command("run", "cam1", ...options, "--fail-on", "inconclusive", "--json", ...args);
      async function review(...args: string[]) {
        const { stdout, stderr, exitCode } = await run(...args);
        assert.notEqual(exitCode, 2, String(stderr));
        const report: Report = JSON.parse(String(stdout));
        assert.equal(exitCode, Number(/worse|inconclusive/.test(report.verdict)));
        return report;
      }
      return { cwd, command, run, review };
    }

    it("1794: reviews a cache setting of one profile", async () => {
      const report = await (await checkOut("1794")).review();
      assert.deepEqual(
        [report.verdict, report.change!.profile, report.total.chunks],
        ["unchanged", "warehouse-operations", 60],
      );
      assert.match(settingsOf(report).join(), /^RTVI_VLLM_MM_PROCESSOR_CACHE_GB (applied|ignored)$/);
    });

    it("873: reviews another checkpoint once for each distinct change", async () => {
      const report = await (await checkOut("873")).review("--allow-unsafe");
      assert.deepEqual(
        report.groups.map(({ change, delta }) => [change!.reaches.length, delta !== null]),
        [
          [5, true],
          [4, true],
        ],
      );
      assert.deepEqual(
        settingsOf(report).filter((setting) => !/ (applied|ignored)$/.test(setting)),
        [],
      );
    });

    it("1558: reviews an image tag, after consent", async () => {
      const { run, review, command } = await checkOut("1558");
      assert.match(String((await run()).stderr), /needs your consent.*changes the image/);
      const report = await review("--allow-unsafe");
      assert.deepEqual(settingsOf(report), ["VSS_RT_VLM_TAG applied", "image applied", "image.tag applied"]);
      assert.equal(report.verdict, "unchanged");
      assert.match(String((await command("export")).stdout), /3\.2\.1 → 3\.3\.0/);
    });

    it("293: reviews the summariser's frame size as request fields", async () => {
      const report = await (await checkOut("293")).review();
      assert.deepEqual(settingsOf(report), ["vlm_input_width applied", "vlm_input_height applied"]);
      assert.deepEqual([report.change!.client, report.total.chunks], ["lvs_video_understanding", 60]);
    });

    it("663: reviews Helm values on a copy of the Compose service", async () => {
      const report = await (await checkOut("663")).review();
      assert.match(
        settingsOf(report).join(),
        /^VLLM_MM_PROCESSOR_CACHE_GB (applied|ignored),RTVI_ENABLE_GOP_DECODE_OPT applied$/,
      );
      assert.deepEqual([report.verdict, report.total.chunks], ["unchanged", 60]);
    });

    it("1279: names the script's line and the --set that settles it", async () => {
      const { review } = await checkOut("1279");
      const unread = await review();
      assert.equal(unread.verdict, "inconclusive");
      assert.match(unread.reasons.join(), /dev-profile\.sh:5 .*--set RTVI_VLM_MAX_MODEL_LEN=18000/);
      const tested = await review("--set", "RTVI_VLM_MAX_MODEL_LEN=18000");
      assert.deepEqual(
        [tested.change!.unread, tested.change!.settings[0]!.ref, tested.total.chunks],
        [[], "20480", 60],
      );
    });

    it("rtvienv: finds pruning worse on the real profiles, with their own model", async () => {
      const report = await (await checkOut("rtvienv")).review();
      assert.deepEqual([report.verdict, report.change!.reaches.length], ["worse", 5]);
    });

    it("mixedlvs: reads both edits and gives the least favourable verdict, in a development container", async () => {
      const { name } = await engine().devContainer();
      const { review, command } = await checkOut("mixedlvs", { RTVI_CONTAINER: name });
      const report = await review();
      assert.deepEqual(
        [report.verdict, report.group, report.groups.map(({ verdict }) => verdict)],
        ["worse", 2, ["unchanged", "worse"]],
      );
      assert.deepEqual([report.total.ref.frames?.mean, report.total.hyp.frames?.mean], [20, 2]);
      assert.match(String((await command("export", "--group", "1")).stdout), /^## Caption Review: worse/);
    });

    it("unrelated: has nothing to review, which run and export take as a success", async () => {
      const { review, command } = await checkOut("unrelated");
      assert.deepEqual((await review()).groups, []);
      const { exitCode, stdout } = await command("export");
      assert.equal(exitCode, 0);
      assert.match(String(stdout), /^## Caption Review: nothing to review/);
    });

    /** With no key, no GT model and no judge. Every eighth block of these videos has an incident. */
    async function reviewAlerts(name: string) {
      const rows = ["cam1", "cam2", "cam3"].flatMap((scene) =>
        [4, 12, 20, 28, 36, 44, 52].map((block) => `${scene},${block}2,${block}3.2,no hard hat`),
      );
      const labels = write(join(scratchFolder(), "labels.csv"), `scene,start,end,label\n${rows.join("\n")}\n`);
      const { command, cwd } = await checkOut(name, { OPENAI_API_KEY: "", ANTHROPIC_API_KEY: "" });
      // The real rule has 5 s chunks. This copy leaves them at 30 s, whose 120 large frames need a longer context.
      write(
        join(cwd, "deploy/docker/industry-profiles/warehouse-operations/user-overrides.env"),
        "RTVI_VLM_MAX_MODEL_LEN=65536\n",
      );
      const options = ["--base", "base", "--labels", labels, "--allow-unsafe", "--fail-on", "inconclusive", "--json"];
      const { stdout, stderr, exitCode } = await command("run", ...options);
      assert.notEqual(exitCode, 2, String(stderr));
      return JSON.parse(String(stdout)) as Report;
    }

    it("1468: reviews an alert rule's prompt from labels alone", async () => {
      const report = await reviewAlerts("1468");
      assert.match(report.headline, /^Unchanged: HYP caught 21 of 21 incidents \(REF 21\)/);
      assert.deepEqual([report.judge.name, settingsOf(report)], ["no judge", ["prompt applied"]]);
    });

    it("323: reviews the alert rule from labels alone, and names the ground truth that the agent's group lacks", async () => {
      const { groups, reasons } = await reviewAlerts("323");
      assert.deepEqual(
        groups.map(({ verdict }) => verdict),
        ["inconclusive", "unchanged"],
      );
      assert.match(groups[1]!.headline, /HYP caught 21 of 21 incidents/);
      assert.match(reasons.join(), /Group 1: .*OPENAI_API_KEY/);
    });

    it("323 and 1468: plan every edit, with the alert's own prompt", async () => {
      const plan = async (name: string) => JSON.parse(String((await (await checkOut(name)).run("--plan")).stdout));
      const edits = ({ groups }) =>
        groups.map(({ client, settings }) => [client, settings.map(({ name }) => name).join(" ")]);
      assert.deepEqual(edits(await plan("323")), [
        ["agent", "RTVI_VLM_IMAGE_TAG"],
        [
          "alert rule ppe",
          "RTVI_VLM_IMAGE_TAG num_frames_per_second_or_fixed_frames_chunk vlm_input_width vlm_input_height prompt",
        ],
      ]);
      assert.deepEqual(edits(await plan("1468")), [["alert rule ladder_ppe", "prompt"]]);
    });
  });
});
