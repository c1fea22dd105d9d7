/** How containers name what they inject. The decorator is that of Nest, Inversify, tsyringe and TypeDI. */
export const INJECTION = {
  decorator: /^[Ii]nject$/,
  /** The keys of a provider, such as `{ provide: TOKEN, useValue: client }`. */
  token: 'provide',
  value: 'useValue',
  factory: 'useFactory',
  class: 'useClass',
};

/** Nest's named groups of settings: `registerAs('database', factory)`, which `config.get('database')` reads. */
export const REGISTERED_CONFIG = {
  module: '@nestjs/config',
  register: 'registerAs',
  service: /ConfigService(!|\(\))/,
  read: /get|getOrThrow/,
};
