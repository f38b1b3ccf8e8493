/** The content policy admits a `<style>` element only with this, as in `EditorView.cspNonce.of(styleNonce)`. */
export const styleNonce = document.querySelector<HTMLElement>('meta[property="csp-nonce"]')?.nonce ?? '';
