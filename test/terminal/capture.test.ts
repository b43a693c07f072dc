import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import type { PlanSummary } from "../../src/review/plan-summary.ts";
import { repositoryWith, writeFiles } from "../change/repository.ts";
import { blueprintPullRequest } from "../container/blueprint.ts";
import { FRAMES, folderWithVideos, GT_SERVER, readTree, useOwnStore } from "../review/support.ts";
import { useSimulators } from "../simulator/client.ts";
import { cli, cliPath, describeTier, describeWithData, scratchFolder } from "../support/harness.ts";

describe("run, gt, capture and index", () => {
  useOwnStore();
  const serve = useSimulators();
  const serveAll = async (env = {}) => {
    const [gt, ref, hyp] = await Promise.all([serve(GT_SERVER), serve(), serve({ [FRAMES]: "4", ...env })]);
    return { gt, ref, hyp, urls: ["--gt-url", gt.url, "--ref-url", ref.url, "--hyp-url", hyp.url] };
  };
  const json = async (args: string[], cwd: string, env = {}) => {
    const { stdout, stderr, exitCode } = await cli([...args, "--json"], { cwd, env });
    assert.equal(exitCode, 0, String(stderr));
    return JSON.parse(String(stdout));
  };

  const SET = ["--set", `${FRAMES}=4`];
  const mistakes: [string, () => string, string[], RegExp][] = [
    ["no engine", folderWithVideos, SET, /No container engine answers at unix:.* Start Docker/],
    ["no videos", scratchFolder, SET, /There are no videos in .* --dedup-dir/],
    ["no config change", folderWithVideos, [], /no config change.* --set/],
    ["an unknown scene", folderWithVideos, ["dok", ...SET], /no video for dok .* such as dock, gate/],
    ["a scene that leads elsewhere", folderWithVideos, ["../dock", ...SET], /cannot be the name of a scene/],
    [
      "chunks in HYP that seldom start with REF's",
      folderWithVideos,
      ["--set", "chunk_duration=17"],
      /different footage.* a common multiple/,
    ],
  ];
  for (const [mistake, folder, args, message] of mistakes) {
    it(`gives one line with the next step for ${mistake}`, async () => {
      const { stderr, exitCode } = await cli(["run", "--judge", "offline", ...args], { cwd: folder() });
      assert.equal(exitCode, 2);
      assert.match(String(stderr), /^Error: [^\n]+$/);
      assert.match(String(stderr), message);
    });
  }

  it("says what running servers lack", async () => {
    const [{ urls }, cwd] = [await serveAll(), folderWithVideos()];
    assert.match(
      String((await cli(["capture", ...urls.slice(4)], { cwd })).stderr),
      /Give both --ref-url and --hyp-url/,
    );
  });

  it("runs as four stages under the reference's variables", async () => {
    const { urls } = await serveAll();
    const cwd = scratchFolder();
    const env = { DESC: "pr 7", RESULTS_ROOT: "out", DEDUP_DIR: join(folderWithVideos(), "videos") };
    await json(["gt", ...urls], cwd, env);
    await json(["capture", "dock", ...urls], cwd, env);
    assert.deepEqual(await json(["capture", ...urls], cwd, env), {
      folder: join(cwd, "out/pr 7"),
      scenes: ["dock", "gate"],
    });
    await json(["judge", "--judge", "offline"], cwd, env);
    const { total } = await json(["table"], cwd, env);
    assert.deepEqual([total.chunks, total.hyp.frames.mean], [5, 4]);
  });

  it("plans without capturing, and takes margin, scenes and servers from no PR", async () => {
    const { urls, gt } = await serveAll();
    const edited = "margin: 0.4\nscenes: {gate: gate.mp4}\nrequest: {max_tokens: 900}\n";
    const cwd = folderWithVideos(
      { dock: 7, gate: 2 },
      repositoryWith({ "caption-review.yaml": "margin: 0.02\n" }, { "caption-review.yaml": edited }),
    );
    const planned = () =>
      json(["run", "--plan", "--judge", "offline", ...urls], cwd) as Promise<PlanSummary & { lines: string[] }>;
    const first = await planned();
    assert.deepEqual([first.margin, first.scenes.map(({ gt }) => gt), gt.requests], [0.02, ["missing", "missing"], []]);
    assert.match(first.lines.join("\n"), /Change: max_tokens: 4096 → 900.*Note: .*caption-review\.yaml/s);

    await json(["gt", ...urls], cwd);
    const { smallestLoss, warnings, scenes } = await planned();
    assert.deepEqual(
      scenes.map(({ chunks }) => chunks),
      [7, 2],
    );
    assert.equal(smallestLoss, null);
    assert.match(warnings.join(), /A pass needs 60 chunks, and these scenes have 9/);
  });

  describeWithData("on an edit that cannot be read", () => {
    it("keeps an attestation over a resume only until the line changes", async () => {
      const [cwd, script] = [await blueprintPullRequest("1279"), "deploy/docker/scripts/dev-profile.sh"];
      const verdict = async (...args: string[]) => (await json(["run", ...args], cwd)).verdict;
      await verdict("--base", "base", "--desc", "pr", "--attest", `${script}:5`);
      assert.equal(await verdict("--resume", "pr"), "unchanged");
      writeFiles(cwd, { [script]: readFileSync(join(cwd, script), "utf8").replace("18000", "100") });
      assert.deepEqual(
        [await verdict("--resume", "pr"), await verdict("--resume", "pr")],
        ["inconclusive", "inconclusive"],
      );
    });
  });

  it("keeps a URL's password out of everything that it stores or prints", async () => {
    const { urls } = await serveAll();
    const withLogin = urls.map((arg) => arg.replace("//", "//user:planted-word@"));
    const { stdout, stderr, exitCode } = await cli(["run", "--judge", "offline", ...withLogin], {
      cwd: folderWithVideos(),
    });
    assert.equal(exitCode, 0);
    assert.doesNotMatch(JSON.stringify([stdout, stderr, readTree(process.env.CAPTION_REVIEW_HOME!)]), /planted-word/);
  });

  it("indexes a video once, goes on after a failure, and lets find search it", async () => {
    const cwd = folderWithVideos({ dock: 12 });
    const audio = { VLM_MODEL_SUPPORTS_AUDIO: "true" };
    const [dying, sound] = await Promise.all([serve({ ...audio, SIM_FAULT: "backend-dies:9" }), serve(audio)]);
    assert.equal((await cli(["index", "videos/dock.mp4", "--url", dying.url], { cwd })).exitCode, 2);
    const indexed = await json(["index", "videos/dock.mp4", "--url", sound.url], cwd);
    assert.deepEqual([indexed.chunks, indexed.reused], [12, false]);
    assert.deepEqual([sound.requests[0]!.enable_audio, sound.requests[0]!.media_info!.start_offset > 0], [true, true]);
    assert.equal((await json(["index", "videos/dock.mp4"], cwd)).reused, true);
    const subtype = /subtype: (.*)/.exec(Object.values(readTree(indexed.folder)).join("\n"))![1]!;
    assert.ok((await json(["find", subtype, "--video", "videos/dock.mp4"], cwd)).hits.length > 0);
  });

  describeTier("in a terminal", ["script"], () => {
    /** `reply` is typed at each question; a function is told how many came before. */
    const answer = async (reply: string | ((earlier: number) => string), args: string[], cwd = folderWithVideos()) => {
      const script = join(scratchFolder(), "ask.sh");
      writeFileSync(script, 'exec "$NODE" "$CLI" capture $ARGS\n');
      const env = { NODE: process.execPath, CLI: cliPath, ARGS: args.join(" "), ASK: script };
      const child = execa("script", ["-qec", 'sh "$ASK"', "/dev/null"], { cwd, env, reject: false });
      let asked = 0;
      child.stdout.on("data", (text) => {
        if (/\[y\/n\]/i.test(String(text))) child.stdin.write(typeof reply === "string" ? reply : reply(asked++));
      });
      return child;
    };

    it("asks again when the working tree changes between the plan and the answer", async () => {
      const { urls, hyp } = await serveAll();
      const changed = (value: string) => ({ ".env": `${FRAMES}=4\nRTVI_EXTRA_ARGS=${value}\n` });
      const cwd = folderWithVideos({ dock: 2 }, repositoryWith({ ".env": `${FRAMES}=20\n` }, changed("--shown")));
      const editThenAgree = (earlier: number) => {
        if (earlier > 0) return "n\n";
        writeFiles(cwd, changed("--swapped-in"));
        return "y\n";
      };
      const { stdout, exitCode } = await answer(editThenAgree, urls, cwd);
      assert.match(stdout, /gives your consent.*plan has changed since.*gives your consent.*Nothing was started/s);
      assert.deepEqual([exitCode, hyp.requests], [2, []]);
    });

    it("starts on Enter, but takes only a yes for consent", async () => {
      const { urls, hyp } = await serveAll();
      const refused = await answer("\n", [...urls, "--yes", "--set", "RTVI_EXTRA_ARGS=--x"]);
      assert.match(refused.stdout, /Needs consent: RTVI_EXTRA_ARGS.*Nothing was started/s);
      assert.deepEqual([refused.exitCode, hyp.requests], [2, []]);
      assert.equal((await answer("\n", urls)).exitCode, 0);
      assert.equal((await answer("y\n", [...urls, "--set", "RTVI_EXTRA_ARGS=--x"])).exitCode, 0);
    });
  });
});
