/** Each back end's model, for judging and for ground truth, unless the user names another. docs/models.md lists them. */
export const DEFAULT_MODELS = {
  claude: "claude-opus-4-8",
  anthropic: "claude-opus-4-8",
  openai: "gpt-6.1-sol",
} as const;

/** How many frames of a chunk the model that makes ground truth sees. */
export const DEFAULT_FRAMES = 60;

/** Judge calls in flight. */
export const DEFAULT_WORKERS = 32;
