import { defineConfig } from "vitest/config"

const setupFiles = ["test/support/setup.ts"]

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: ["test/system/**", "test/hosts/**"],
          setupFiles,
          testTimeout: 30_000,
        },
      },
      {
        // Real hosts, servers and installs. They are slow and share ports, so they run one file at a time.
        test: {
          name: "system",
          include: ["test/system/**/*.test.ts", "test/hosts/**/*.test.ts"],
          setupFiles,
          fileParallelism: false,
          testTimeout: 240_000,
          hookTimeout: 300_000,
        },
      },
    ],
  },
})
