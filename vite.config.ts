import { defineConfig } from 'vite';

// nunjucks imports `events`, which in a browser is the npm package of that name.
export default defineConfig({
  root: 'src/web',
  build: {
    outDir: '../../dist/web',
    emptyOutDir: true,
    // The content policy allows no `data:` address.
    assetsInlineLimit: 0,
    // The editor and its rich text are about 600 kB each, and load only when someone opens them.
    chunkSizeWarningLimit: 700,
    reportCompressedSize: false,
    // Libraries mark modules with 'use client', which means nothing without server rendering.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});
