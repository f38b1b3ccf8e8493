import { defineConfig } from 'vite';

export default defineConfig({
  root: 'src/web',
  build: {
    outDir: '../../dist/web',
    emptyOutDir: true,
    // The content policy allows no `data:` address.
    assetsInlineLimit: 0,
    // The rich text editor is about 530 kB, and loads only when someone opens it.
    chunkSizeWarningLimit: 600,
    reportCompressedSize: false,
    // Libraries mark modules with 'use client', which means nothing without server rendering.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});
