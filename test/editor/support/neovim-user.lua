-- Does what a user would in the open file, and writes what was seen to seen.json.
local source = vim.api.nvim_get_current_buf()

local function wait_for(what, condition)
  assert(vim.wait(30000, condition, 50), 'timed out waiting for ' .. what)
end

local function text_of(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), '\n')
end

local function findings()
  return vim.tbl_map(function(each) return each.code end, vim.diagnostic.get(source))
end

local function fix(title, rule)
  vim.fn.search('pay\\.example', 'cw')
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return vim.startswith(action.title, title) end })
  wait_for(rule .. ' to go', function() return not vim.list_contains(findings(), rule) end)
end

local function messages()
  return vim.api.nvim_exec2('messages', { output = true }).output
end

local ok, problem = pcall(function()
  local seen = {}
  wait_for('a finding', function() return #findings() > 0 end)
  seen.findings = findings()

  vim.fn.search('fetch')
  vim.lsp.buf.hover()
  wait_for('the hover', function() return vim.b[source].lsp_floating_preview ~= nil end)
  seen.hover = text_of(vim.api.nvim_win_get_buf(vim.b[source].lsp_floating_preview))

  fix('Add a timeout', 'missing-timeout')
  seen.timed = text_of(source)

  fix('Protect this call', 'missing-breaker')
  wait_for('word of the other files', function() return messages():find('also changed') ~= nil end)
  seen.messages = messages()
  vim.cmd('wall')
  vim.fn.writefile({ vim.json.encode(seen) }, 'seen.json')
end)
if not ok then io.stderr:write(tostring(problem), '\n') end
vim.cmd(ok and 'qall!' or 'cquit!')
