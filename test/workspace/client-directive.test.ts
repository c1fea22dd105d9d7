import { expect, test } from 'vitest';
import { roleByText } from '../../server/src/workspace/roles';

test.each([
  ["'use client';\nexport const a = 1;", 'browser'],
  ['\uFEFF/* Licence */\r\n// Note\r\n"use strict";\r\n"use client";', 'browser'],
  ["export const guide = `Add this:\n'use client';\n`;", 'server'],
  ["// 'use client';\nexport const a = 1;", 'server'],
])('%j is %s code', (text, role) => expect(roleByText(text, undefined)).toBe(role));
