/** Each back end's model, for judging and for ground truth, unless the user names another. docs/judges.md lists them. */
export const DEFAULT_MODELS = {
  claude: "claude-opus-4-8",
  anthropic: "claude-opus-4-8",
  openai: "gpt-6.1-sol",
} as const;
