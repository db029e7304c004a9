export { layerTest, type TestOptions } from "./layer.ts"
export { type MemoryAudit, memoryAudit, memoryCache, memorySecrets } from "./memory.ts"
export { scripted, type ScriptedBackend, type ScriptedCall, type ScriptedFacts, type Scripts } from "./scripted.ts"
export { answer, failWith, hang, results, slow, type Step } from "./steps.ts"
