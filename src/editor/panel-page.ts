import type { Target } from "../../webview/protocol.ts";

interface PageOptions {
  target: Target;
  /** The address of the folder that holds the bundles. */
  dist: string;
  /** The origin that styles, images and video may come from. */
  source: string;
  nonce: string;
}

export function panelPage({ target, dist, source, nonce }: PageOptions): string {
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src ${source} 'nonce-${nonce}'; img-src ${source} data:; media-src ${source}`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta property="csp-nonce" content="${nonce}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Caption Review</title>
<link rel="stylesheet" href="${dist}/webview.css">
</head>
<body>
<div id="root" data-target="${encodeURIComponent(JSON.stringify(target))}"></div>
<script nonce="${nonce}" src="${dist}/webview.js"></script>
</body>
</html>`;
}
