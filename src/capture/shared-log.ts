// Gives each of several videos in flight on one server its own lines of the log.
import type { Target } from "./target.ts";

const NEW_REQUEST = /Created video file query (\S+)/;
/** Where such a line names no video, it would pass for a chunk of each of them. */
const OF_A_CHUNK = /Chunk \d+|chunk_id=|PTS=|FSELECT |OF-only|MOTION |algorithm selected/;

interface Reader {
  /** Its file's id and path, and the ids of its requests. */
  names: string[];
  unread: string;
}

export class SharedLog {
  private readonly readers: Reader[] = [];
  private torn = "";
  private reading: Promise<boolean> = Promise.resolve(true);

  constructor(private readonly target: Target) {}

  /** A target whose log has the lines with one of `names`, which may grow, and those that are about no video. */
  viewFor(names: string[]): Target {
    const reader = { names, unread: "" };
    this.readers.push(reader);
    return {
      start: (settings, signal) => this.target.start(settings, signal),
      stop: () => this.target.stop(),
      log: async () => {
        // One read at a time, so that lines keep their order.
        this.reading = this.reading.then(() => this.read());
        if (!(await this.reading)) return null;
        const news = reader.unread;
        reader.unread = "";
        return news;
      },
    };
  }

  private async read(): Promise<boolean> {
    const news = await this.target.log();
    if (news === null) return false;
    const lines = (this.torn + news).split("\n");
    this.torn = lines.pop() ?? "";
    for (const line of lines) {
      const owners = this.readers.filter(({ names }) => names.some((name) => line.includes(name)));
      const request = NEW_REQUEST.exec(line)?.[1];
      if (request) for (const { names } of owners) names.push(request);
      for (const reader of owners.length > 0 || OF_A_CHUNK.test(line) ? owners : this.readers)
        reader.unread += `${line}\n`;
    }
    return true;
  }
}
