/** A client whose methods are read from its types. */
export interface Sdk {
  /** The id of its catalog entry. */
  id: string;
  /** The name that users import. */
  package: string;
  /** The folders in node_modules that hold releases of it, oldest first. */
  releases: string[];
  /** The exported classes of its clients. */
  classes: string[];
  /** The options are the argument whose type has all of these. */
  optionKeys: string[];
  /** Old releases take early options in every method, although their types say so only for some. */
  isAlwaysEarly?: true;
  /** Methods without options have another form in the catalog, and are left out of the table. */
  listsOnlyOptions?: true;
}

const STAINLESS = { classes: ['default'], optionKeys: ['timeout', 'maxRetries', 'signal'] };

/** Those with a generated table. */
export const TABLED: Sdk[] = [
  { ...STAINLESS, id: 'openai', package: 'openai', releases: ['openai4', 'openai5', 'openai', 'openai7'] },
  {
    ...STAINLESS,
    id: 'anthropic',
    package: '@anthropic-ai/sdk',
    releases: ['anthropic0.39', 'anthropic0.60', 'anthropic0.137', '@anthropic-ai/sdk'],
  },
  {
    id: 'stripe',
    package: 'stripe',
    releases: ['stripe8', 'stripe13', 'stripe17', 'stripe'],
    classes: ['default'],
    optionKeys: ['timeout', 'idempotencyKey'],
    isAlwaysEarly: true,
  },
  { id: 'resend', package: 'resend', releases: ['resend'], classes: ['Resend'], optionKeys: ['signal'] },
  {
    id: 'google-genai',
    package: '@google/genai',
    releases: ['@google/genai'],
    classes: ['GoogleGenAI'],
    optionKeys: ['timeout', 'maxRetries'],
    listsOnlyOptions: true,
  },
  {
    id: 'azure-blob',
    package: '@azure/storage-blob',
    releases: ['@azure/storage-blob'],
    classes: [
      'BlobServiceClient',
      'ContainerClient',
      'BlockBlobClient',
      'AppendBlobClient',
      'PageBlobClient',
    ],
    optionKeys: ['abortSignal'],
  },
];

const aws = (service: string, name: string): Sdk => ({
  id: 'aws',
  package: `@aws-sdk/${service}`,
  releases: [`@aws-sdk/${service}`],
  classes: [name],
  optionKeys: ['abortSignal'],
});

/** Those whose call forms state the position themselves. */
export const RULED: Sdk[] = [
  {
    id: 'elasticsearch',
    package: '@elastic/elasticsearch',
    releases: ['elasticsearch8', '@elastic/elasticsearch'],
    classes: ['Client'],
    optionKeys: ['requestTimeout', 'signal'],
  },
  aws('client-s3', 'S3'),
  aws('client-sqs', 'SQS'),
  aws('client-dynamodb', 'DynamoDB'),
  aws('lib-dynamodb', 'DynamoDBDocument'),
  {
    id: 'google-generative-ai',
    package: '@google/generative-ai',
    releases: ['@google/generative-ai'],
    classes: ['GenerativeModel', 'ChatSession'],
    optionKeys: ['timeout', 'signal'],
  },
];
