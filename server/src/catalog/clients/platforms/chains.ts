/** A function that joins steps, of which one may be a model, and passes the options of each run on to them. */
export interface ChainMaker {
  path: RegExp;
  /** The option that holds the step. Without it, the first argument is a step or a list of them. */
  option?: string;
}

const LANGCHAIN = /^(@langchain\/(core|classic)|langchain)(\/|$)/;

const CHAIN_MAKERS: ChainMaker[] = [
  { path: /\.pipe$|^RunnableSequence\.from$/ },
  { path: /^(LLMChain|ConversationChain|createStuffDocumentsChain)$/, option: 'llm' },
  { path: /^createRetrievalChain$/, option: 'combineDocsChain' },
  { path: /^RunnableWithMessageHistory$/, option: 'runnable' },
];

export function chainMakerAt(module: string, path: string): ChainMaker | undefined {
  return LANGCHAIN.test(module) ? CHAIN_MAKERS.find((maker) => maker.path.test(path)) : undefined;
}
