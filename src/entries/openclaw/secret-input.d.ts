declare module "openclaw/plugin-sdk/secret-input-runtime" {
  export function resolveConfiguredSecretInputString(input: {
    readonly config: object
    readonly env: NodeJS.ProcessEnv
    readonly value: unknown
    readonly path: string
  }): Promise<{ readonly value?: string; readonly unresolvedRefReason?: string }>
}
