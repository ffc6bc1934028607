// Follows a running case: when it changes, swaps in the new page and puts the reader back where they were.

const INTERVAL_MS = 2000

function isBusy() {
  const typing = document.activeElement?.matches('input, select')
  return document.hidden || typing || !document.getSelection().isCollapsed
}

// The innermost element with an id that is on screen, so that rows added above it do not move it.
function landmark(content) {
  const visible = [...content.querySelectorAll('[id]')].filter(element => {
    const box = element.getBoundingClientRect()
    return box.height > 0 && box.bottom > 0 && box.top < innerHeight && !element.closest('svg')
  })
  return visible.find(element => !visible.some(other => other !== element && element.contains(other)))
}

function swap(content, fresh) {
  const mark = scrollY > 0 ? landmark(content) : undefined
  const top = mark?.getBoundingClientRect().top
  const focused = content.contains(document.activeElement) ? document.activeElement : undefined
  const twins = root => [...root.querySelectorAll(focused.tagName)].filter(
    element => element.getAttribute('href') === focused.getAttribute('href'))
  const rank = focused && twins(content).indexOf(focused)
  const same = element => fresh.querySelector(`#${CSS.escape(element.id)}`)
  const scrolled = [...content.querySelectorAll('.scroll')].map(element => element.scrollLeft)

  for (const opened of content.querySelectorAll('details[id][open]')) same(opened)?.setAttribute('open', '')
  for (const field of content.querySelectorAll('input[id], select[id]')) {
    if (same(field)) same(field).value = field.value
  }
  content.replaceWith(fresh)
  fresh.querySelectorAll('.scroll').forEach((element, at) => { element.scrollLeft = scrolled[at] ?? 0 })
  if (focused) twins(fresh)[rank]?.focus({preventScroll: true})
  if (mark && same(mark)) scrollBy(0, same(mark).getBoundingClientRect().top - top)
}

async function follow() {
  const content = document.getElementById('content')
  if (!content.dataset.stamp || isBusy()) return
  const address = new URL(location)
  address.searchParams.set('pulse', '1')
  const pulse = await fetch(address)
  if (!pulse.ok || await pulse.text() === content.dataset.stamp) return
  const page = await fetch(location)
  const fresh = new DOMParser().parseFromString(await page.text(), 'text/html').getElementById('content')
  if (page.ok && fresh && !isBusy()) swap(content, fresh)
}

async function loop() {
  // The server may be restarting; the page stays as it is and tries again.
  await follow().catch(() => {})
  setTimeout(loop, INTERVAL_MS)
}

setTimeout(loop, INTERVAL_MS)
