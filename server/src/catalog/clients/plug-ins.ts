/** By package and path: functions that give back the client that they are given, with its timeouts as they were. */
export const PLUG_INS = [
  'axios-cache-interceptor setupCache',
  'axios-case-converter ',
  'axios-cookiejar-support wrapper',
  'axios-rate-limit ',
  'fetch-cookie ',
  'fetch-retry ',
  'aws-xray-sdk captureAWSv3Client',
  'aws-xray-sdk-core captureAWSv3Client',
  '@aws-lambda-powertools/tracer Tracer().captureAWSv3Client',
  '@apollo/client/link/context setContext().concat',
  '@apollo/client/link/context SetContextLink().concat',
  'braintrust wrapOpenAI',
  'langfuse observeOpenAI',
  'langsmith/wrappers wrapOpenAI',
];
