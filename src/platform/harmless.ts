// No list of secret names can be complete, so this lists what may be shown instead.

const NUMBER = /^[-+]?\d{1,7}(\.\d+)*(e[-+]?\d+)?\s?([kmgt]i?b?|m?s)?$/i;
const SWITCH = /^(true|false|yes|no|on|off|none|null|auto|all)$/i;
const ANY_TEXT = /^/;
const WORD = /^[\w.-]{1,64}$/;
const REFERENCE = /^[^\s"']{1,500}$/;

/** Settings whose values are text, by their host-side or server name, each with the form that its value has. */
const TEXT_SETTINGS: [name: RegExp, value: RegExp][] = [
  [/(^|_)PROMPT(_(PREFIX|SUFFIX)_(FILE|RTSP)_SOURCE)?$/, ANY_TEXT],
  [/(^|_)MODEL_(IMPLEMENTATION_)?PATH(_ALLOWLIST)?$|(^|_)VLM_NAME$|_DEPLOYMENT_NAME$/, REFERENCE],
  [/(^|_)(IMAGE|TAG|CONTAINER_(REGISTRY|PREFIX)|IMAGE_REPOSITORY)$/, REFERENCE],
  [/MODEL_TO_USE$|LOG(GING)?_LEVEL$|^(RTVI_)?VLL?M_\w*(BACKEND|DTYPE|MODE|POLICY|QUANTIZATION)$/, WORD],
  [/VLM_ENDPOINT$/, /^https?:\/\/[^\s/]+(\/v\d)?\/?$/],
  [/^(RTVI_)?VLL?M_|^SEED$|_TOKENS$|_PIXELS$/, /^\d{1,12}$/],
  // What Compose makes of a comment after an empty value.
  [/^(RTVI_)?VLL?M_/, /^#( [A-Za-z]{1,12}){1,12}\.?$/],
  [/^GST_DEBUG$/, /^[\w*]+:\d(,[\w*]+:\d)*$/],
];

// `TOKENS` and `TOKEN_BUDGET` count model tokens, so only a final `TOKEN` marks a secret.
const SECRET_NAME =
  /SECRET|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|API_?KEY|ACCESS_KEY|(^|_)(AUTH|AUTHORIZATION)(_|$)|(^|_)(KEY|TOKEN|PASS|PAT|PIN|HEADERS)(_?\d+)?$/;

function inWords(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replace(/[.-]/g, "_")
    .toUpperCase();
}

export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(inWords(name));
}

/** JSON that holds only numbers and switches, as `mm_processor_kwargs` does. */
function isPlainJson(text: string): boolean {
  const skeleton = text.replace(/"[a-z_]{1,40}"\s*:/g, "");
  return /^[[{]/.test(text) && skeleton.split(/[\s[\]{},]+/).every((part) => !part || isScalar(part));
}

function isScalar(text: string): boolean {
  return NUMBER.test(text) || SWITCH.test(text);
}

/** Whether a value is a number, a switch or a setting that we know. It may still have credentials inside it. */
export function isHarmless(name: string, value: string): boolean {
  if (isSecretName(name)) return false;
  if (isScalar(value) || isPlainJson(value)) return true;
  return TEXT_SETTINGS.some(([known, form]) => known.test(inWords(name)) && form.test(value));
}
