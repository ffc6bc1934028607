// The `knowledge-work` entry: the Python child, and the workbench behind DSH's own authentication.

import {homedir} from 'node:os'
import {join} from 'node:path'

import {Bridge} from './bridge.js'

export const name = 'knowledge-work'

const DEFAULTS = {autoContinue: true, maxContinuations: 20, dataDir: '', python: ''}
const ROUTES = {'/api/knowledge-work': 'records', '/api/knowledge-work/workbench': 'page'}

function settingsFrom(config) {
  const settings = {...DEFAULTS, ...config}
  for (const [key, value] of Object.entries(DEFAULTS)) {
    if (typeof settings[key] !== typeof value) {
      throw new Error(`knowledge-work: the setting ${key} must be a ${typeof value}. Correct it in cordis.patch.yml.`)
    }
  }
  return settings
}

async function respond(bridge, op, request) {
  try {
    const query = Object.fromEntries(new URL(request.url).searchParams)
    const page = await bridge.request(op, {query, languages: request.headers.get('accept-language') ?? ''})
    return new Response(page.body, {status: page.status, headers: page.headers})
  } catch (error) {
    const headers = {'cache-control': 'no-store'}
    return op === 'records'
      ? Response.json({ok: false, error: error.message}, {status: 400, headers})
      : new Response(error.message, {status: 503, headers})
  }
}

export function apply(ctx, config) {
  const settings = settingsFrom(config)
  const home = process.env.DSH_HOME || join(homedir(), '.dsh')
  const store = join(settings.dataDir || join(home, 'storages', 'knowledge-work'), 'work.sqlite')
  const bridge = new Bridge(store, settings.python)
  ctx.effect(() => () => bridge.close())
  ctx.provide('knowledgeWork', {bridge, settings})
  ctx.inject(['connection'], ({connection}) => {
    for (const [path, op] of Object.entries(ROUTES)) {
      connection.fetch.register({path, methods: ['GET'], requestBody: 'buffered', fetch: request => respond(bridge, op, request)})
    }
  })
}
