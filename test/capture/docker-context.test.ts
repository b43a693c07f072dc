import assert from "node:assert/strict";
import { hash } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type Server } from "node:https";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { execa } from "execa";
import { connectEngine } from "../../src/workers/docker/engine.ts";
import { useEnvironment, writeFiles } from "../change/repository.ts";
import { describeTier, scratchFolder } from "../support/harness.ts";

describeTier("a Docker context whose engine has a certificate of its own making", ["openssl"], () => {
  let [home, server] = ["", null as Server | null];
  useEnvironment(() => ({ DOCKER_CONFIG: home }));
  before(async () => {
    home = scratchFolder();
    const make = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=gpu -keyout key -out cert";
    await execa("openssl", make.split(" "), { cwd: home });
    const [key, cert] = ["key", "cert"].map((name) => readFileSync(join(home, name)));
    server = createServer({ key, cert }, (_, response) => response.end("[]"));
    await once(server.listen(0, "127.0.0.1"), "listening");
  });
  after(() => server?.close());

  const connect = (name: string, SkipTLSVerify: boolean, hasAuthority: boolean) => {
    const [folder, Host] = [hash("sha256", name), `tcp://127.0.0.1:${(server!.address() as AddressInfo).port}`];
    writeFiles(home, {
      [`contexts/meta/${folder}/meta.json`]: JSON.stringify({ Endpoints: { docker: { Host, SkipTLSVerify } } }),
      ...(hasAuthority && { [`contexts/tls/${folder}/docker/ca.pem`]: readFileSync(join(home, "cert"), "utf8") }),
    });
    return connectEngine(name);
  };

  it("is reached with SkipTLSVerify, with or without certificates", async () => {
    assert.equal((await connect("bare", true, false)).name, "bare");
    assert.equal((await connect("misnamed", true, true)).name, "misnamed");
  });

  it("is refused without it", () => assert.rejects(connect("strict", false, true), /ERR_TLS_CERT_ALTNAME_INVALID/));
});
