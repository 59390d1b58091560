-- Drives Neovim's own client through an edit, and prints what it shows.
local function say(...)
  io.stdout:write(table.concat({ ... }, ' ') .. '\n')
end

local function await(what, is_done)
  if not vim.wait(300000, is_done, 10) then error('no ' .. what) end
end

local function go_to(text)
  vim.fn.cursor(1, 1)
  vim.fn.search(text)
end

local function codes()
  return table.concat(vim.tbl_map(function(found) return found.code .. ':' .. found.lnum + 1 end,
    vim.diagnostic.get(0)), ',')
end

local function drive()
  vim.cmd('edit a.c')
  await('finding', function() return codes() ~= '' end)
  say('finding', codes())

  go_to([[😀 \*/ \zsset]])
  vim.lsp.buf.hover()
  await('hover', function() return #vim.api.nvim_list_wins() > 1 end)
  for _, line in ipairs(vim.api.nvim_buf_get_lines(vim.fn.winbufnr(2), 0, -1, true)) do
    if line:find('taken in') then say('hover', line) end
  end

  vim.lsp.buf.definition()
  await('definition', function() return vim.fn.expand('%:t') ~= 'a.c' end)
  say('definition', vim.fn.expand('%:t') .. ':' .. vim.fn.line('.') .. ':' .. vim.fn.col('.'))

  vim.cmd('buffer a.c')
  vim.fn.append(0, '/* unsaved */')
  -- Newer versions move a finding with its line, before the server has spoken.
  vim.lsp.buf_request_sync(0, 'rdmaxref/settle', vim.empty_dict(), 300000)
  say('finding', codes())

  vim.ui.select = function(actions, _, choose) choose(actions[1]) end
  vim.fn.cursor(vim.diagnostic.get(0)[1].lnum + 1, vim.diagnostic.get(0)[1].col + 1)
  vim.lsp.buf.code_action()
  await('silence', function() return codes() == '' end)
  say('silenced by', vim.trim(vim.fn.getline(vim.fn.search('rdmaxref'))))
end

local ok, failure = pcall(drive)
if not ok then say(failure) end
vim.cmd('qall!')
