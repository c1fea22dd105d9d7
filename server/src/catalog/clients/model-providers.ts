/** By package: where the models of the AI SDK's providers are, unless their maker is given a `baseURL`. */
export const MODEL_PROVIDERS: Record<string, string> = {
  '@ai-sdk/openai': 'api.openai.com',
  '@ai-sdk/anthropic': 'api.anthropic.com',
  '@ai-sdk/google': 'generativelanguage.googleapis.com',
  '@ai-sdk/google-vertex': 'Vertex AI',
  '@ai-sdk/azure': 'Azure OpenAI',
  '@ai-sdk/amazon-bedrock': 'Amazon Bedrock',
  '@ai-sdk/mistral': 'api.mistral.ai',
  '@ai-sdk/groq': 'api.groq.com',
  '@ai-sdk/cohere': 'api.cohere.com',
  '@ai-sdk/deepseek': 'api.deepseek.com',
  '@ai-sdk/xai': 'api.x.ai',
  '@ai-sdk/perplexity': 'api.perplexity.ai',
  '@openrouter/ai-sdk-provider': 'openrouter.ai',
};
