import { readComments } from './comments';
import { perNode } from './syntax/per-node';

export const commentsIn = perNode(readComments);
