import { spawn } from "node:child_process";
import { Agent } from "node:http";
import type { Socket } from "node:net";
import { Duplex } from "node:stream";

function dial({ username, hostname, port, pathname }: URL): Duplex {
  const login = username ? ["-l", decodeURIComponent(username)] : [];
  const socket = pathname.length > 1 ? ["--host", `unix://${pathname}`] : [];
  const destination = ["-T", "-o", "ConnectTimeout=30", ...login, ...(port ? ["-p", port] : []), "--"];
  const command = ["docker", ...socket, "system", "dial-stdio"];
  const ssh = spawn("ssh", [...destination, hostname.replace(/^\[|\]$/g, ""), ...command]);
  let complaint = "";
  ssh.stderr.on("data", (text) => {
    complaint += text;
  });
  const connection = new Duplex({
    read: () => void ssh.stdout.resume(),
    // A write fails only when ssh has gone, and its own complaint says more than EPIPE.
    write: (chunk, _encoding, done) => void ssh.stdin.write(chunk, () => done()),
    final: (done) => void ssh.stdin.end(() => done()),
    destroy: (error, done) => {
      ssh.kill();
      done(error);
    },
  });
  ssh.stdin.on("error", () => {});
  ssh.stdout.on("data", (chunk) => connection.push(chunk) || ssh.stdout.pause());
  ssh.on("error", (error) => connection.destroy(new Error(`ssh cannot be run: ${error.message}`)));
  ssh.on("close", (code) => (code ? connection.destroy(new Error(complaint.trim())) : connection.push(null)));
  const handles = [ssh, ...([ssh.stdin, ssh.stdout, ssh.stderr] as Socket[])];
  const each = (method: "ref" | "unref") => (): void => {
    for (const handle of handles) handle[method]();
  };
  // What an HTTP agent asks of a socket that it keeps alive.
  return Object.assign(connection, { ref: each("ref"), unref: each("unref"), setKeepAlive() {}, setTimeout() {} });
}

/** Reaches a remote engine as the docker CLI does: through the system's ssh, with its config and host keys. */
export function sshAgent(url: URL): Agent {
  return Object.assign(new Agent({ keepAlive: true }), { createConnection: () => dial(url) });
}
