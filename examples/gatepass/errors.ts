import type { ErrorRequestHandler } from 'express';

export const answerErrors: ErrorRequestHandler = (error, _request, response, next) => {
  if (response.headersSent) return next(error);
  response.status(error.status ?? 502).json({ error: error.message });
};
