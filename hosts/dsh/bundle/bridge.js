// One line of JSON for each request and answer, over the stdio of a Python child.

import {spawn} from 'node:child_process'
import {readFileSync} from 'node:fs'

import {candidates, childEnvironment} from './python.js'

const {version} = JSON.parse(readFileSync(new URL('./package.json', import.meta.url), 'utf8'))
const START_MS = 60_000
const EXIT_MS = 3_000

class ChildExited extends Error {}

export function within(milliseconds, promise) {
  let timer
  const late = new Promise((_, reject) => {
    timer = setTimeout(reject, milliseconds, new Error('Knowledge Work did not answer in time.'))
  })
  return Promise.race([promise, late]).finally(() => clearTimeout(timer))
}

class Child {
  #waiting = new Map()
  #lastId = 0
  #complaint = ''
  #failure

  constructor({command, args}, store) {
    this.process = spawn(command, [...args, store], {env: childEnvironment(), windowsHide: true})
    this.exited = new Promise(resolve => {
      this.process.on('error', error => resolve(error.message))
      this.process.on('close', (code, signal) => resolve(this.#complaint.trim().split('\n').pop() || `exit ${signal ?? code}`))
    }).then(cause => {
      this.#failure = new ChildExited(cause)
      for (const {reject} of this.#waiting.values()) reject(this.#failure)
    })
    // A broken pipe is reported by the exit above.
    this.process.stdin.on('error', () => {})
    this.process.stderr.setEncoding('utf8').on('data', text => { this.#complaint = (this.#complaint + text).slice(-2000) })
    let unfinished = ''
    this.process.stdout.setEncoding('utf8').on('data', text => {
      const lines = text.split('\n')
      lines[0] = unfinished + lines[0]
      unfinished = lines.pop()
      for (const line of lines) this.#receive(line)
    })
  }

  #receive(line) {
    let answer
    try {
      answer = JSON.parse(line)
    } catch {
      return // something else printed while Python was starting
    }
    const waiter = this.#waiting.get(answer?.id)
    this.#waiting.delete(answer?.id)
    // DSH shows the model only an error's message, so the code goes in there.
    if (answer?.error) waiter?.reject(new Error(`${answer.error.code}: ${answer.error.message}`))
    else waiter?.resolve(answer.result)
  }

  request(op, fields) {
    if (this.#failure) return Promise.reject(this.#failure)
    const id = ++this.#lastId
    this.process.stdin.write(`${JSON.stringify({id, op, ...fields})}\n`)
    return new Promise((resolve, reject) => this.#waiting.set(id, {resolve, reject}))
  }

  async stop() {
    this.process.stdin.end()
    await within(EXIT_MS, this.exited).catch(() => this.process.kill('SIGKILL'))
  }
}

export class Bridge {
  #store
  #python
  #running
  #closed = false

  constructor(store, python) {
    this.#store = store
    this.#python = python
  }

  async #start() {
    const tried = []
    for (const candidate of candidates(this.#python)) {
      const child = new Child(candidate, this.#store)
      try {
        const greeting = await within(START_MS, child.request('hello'))
        if (greeting.version !== version) throw new Error(`it has version ${greeting.version}`)
        child.exited.then(() => { this.#running = undefined })
        return {child, greeting}
      } catch (error) {
        tried.push(`${candidate.command} (${error.message})`)
        await child.stop()
      }
    }
    throw new Error(
      `Knowledge Work needs its Python package, version ${version}, on Python 3.11 or later. In its checkout, run ` +
      `"pip install ." and then "kw dsh install"; "kw dsh doctor" checks the result. Tried: ${tried.join('; ')}.`)
  }

  connect() {
    if (this.#closed) return Promise.reject(new Error('Knowledge Work has been stopped.'))
    this.#running ??= this.#start().catch(error => {
      this.#running = undefined
      throw error
    })
    return this.#running
  }

  // A call commits whole or not at all, and a repeat changes nothing, so one retry after a crash is safe.
  async request(op, fields) {
    const attempt = async () => (await this.connect()).child.request(op, fields)
    try {
      return await attempt()
    } catch (error) {
      if (!(error instanceof ChildExited)) throw error
      return attempt()
    }
  }

  async close() {
    this.#closed = true
    const running = await this.#running?.catch(() => {})
    await running?.child.stop()
  }
}
