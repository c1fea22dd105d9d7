import ts from 'typescript';

// The compiler exports everything through getters, and the analysis calls them millions of times.
export default { ...ts };
