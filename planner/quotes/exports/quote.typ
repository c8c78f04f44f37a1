// The quote. Everything that users wrote arrives as strings in quote.json, never as markup.
#let quote = json("quote.json")
#let labels = quote.labels
#let several = quote.options.len() > 1

#let ink = rgb("#16202e")
#let muted = rgb("#526073")
#let accent = rgb(quote.accent)
#let tint = accent.lighten(93%)
#let hairline = 0.4pt + rgb("#ccd4df")
#let tones = (
  error: rgb("#b42318"), warning: rgb("#874f00"), unknown: rgb("#5b3cb0"), note: accent,
  pass: rgb("#146c3a"),
)

#set document(title: quote.heading, author: quote.seller.first())
#set text(font: quote.fonts, size: 10pt, fill: ink, lang: quote.language, hyphenate: false)
#set par(leading: 0.52em, spacing: 0.8em)

// Typst never breaks a word, so one that is wider than its column would print over the next.
#let wrapped(value, longest: 22) = {
  show regex("\S{" + str(longest) + ",}"): word => word.text.clusters().map(box).join()
  value
}
#let lines(values) = values.map(wrapped).join(linebreak())
#let caption(value) = text(size: 7.5pt, fill: muted, tracking: 0.06em, weight: 600, upper(value))
#let shrunk(body) = layout(space => {
  let width = measure(body).width
  if width <= space.width { body } else {
    scale(space.width / width * 100%, reflow: true, box(width: width + 0.1pt, body))
  }
})

#set page(
  paper: quote.paper,
  margin: (x: 18mm, top: 16mm, bottom: 20mm),
  footer: context {
    set text(size: 8pt, fill: muted)
    line(length: 100%, stroke: hairline)
    v(-0.2em)
    grid(
      columns: (1fr, auto),
      column-gutter: 2em,
      wrapped((quote.seller.first(), quote.heading).filter(s => s != "").join(" · ")),
      [#labels.page #counter(page).display("1 / 1", both: true)],
    )
  },
)
#show heading.where(level: 1): set text(size: 15pt, fill: accent, weight: 600)
#show heading.where(level: 1): set block(above: 1.6em, below: 0.6em)
#show heading.where(level: 2): set text(size: 11pt, fill: accent, weight: 600)
#show heading.where(level: 2): set block(above: 1.4em, below: 0.65em)

#let notice(tone, body) = block(
  width: 100%, inset: (x: 8pt, y: 6pt), fill: tone.lighten(93%), stroke: (left: 1.5pt + tone), body,
)
#let pairs(rows, ..style) = grid(
  columns: (auto, 1fr), column-gutter: 1.2em, row-gutter: 0.58em, ..style,
  ..rows.map(((label, value)) => (text(fill: muted, label), wrapped(value))).flatten(),
)

#let letterhead() = {
  grid(
    columns: (1fr, 1fr),
    column-gutter: 2em,
    align: (left + top, right + top),
    {
      if quote.logo {
        let logo(..size) = image("logo.png", alt: quote.seller.first(), ..size)
        context if measure(logo(height: 15mm)).width > 60mm { logo(width: 60mm) } else { logo(height: 15mm) }
      }
      block(text(size: 13pt, weight: 700, wrapped(quote.seller.first())))
      text(size: 9pt, fill: muted, lines(quote.seller.slice(1)))
    },
    {
      block(below: 0.9em, text(size: if quote.is_order { 22pt } else { 28pt }, fill: accent, weight: 600, labels.quote))
      text(size: 12pt, quote.reference)
    },
  )
  v(0.4em)
  line(length: 100%, stroke: 1.2pt + accent)
  v(0.4em)
  let address(label, name, rest) = {
    block(below: 0.7em, caption(label))
    block(below: 0.6em, text(size: 11pt, weight: 700, wrapped(name)))
    text(size: 9.5pt, lines(rest))
  }
  let addresses = (address(labels.customer, quote.customer.first(), quote.customer.slice(1)),)
  if quote.ship_to.len() > 0 {
    addresses.push(address(labels.ship_to, quote.ship_to.first(), quote.ship_to.slice(1)))
  }
  grid(
    columns: (1fr,) * addresses.len() + (66mm,),
    column-gutter: 1.6em,
    ..addresses,
    text(size: 9.5pt, pairs(quote.facts, align: (left, right))),
  )
}

// Up to four options stand side by side; more are split evenly over two tables.
#let comparison() = {
  let count = quote.options.len()
  let across = if count > 4 { calc.ceil(count / 2) } else { count }
  set text(size: 9.3pt)
  for group in range(count).chunks(across) {
    let cell(row, body) = {
      if row.kind == "total" { table.cell(fill: tint, inset: (y: 7pt), text(weight: 700, size: 11pt, body)) }
      else { table.cell(breakable: false, body) }
    }
    block(breakable: quote.comparison.filter(row => row.kind == "system").len() > 2, below: 1.4em, table(
      columns: (30mm,) + (1fr,) * group.len(),
      stroke: (x, y) => (bottom: hairline),
      inset: (x: 6pt, y: 4.5pt),
      align: (x, y) => (if x == 0 { left } else { center }) + horizon,
      table.header(
        table.cell(fill: accent)[],
        ..group.map(i => table.cell(
          fill: accent, inset: (y: 7pt),
          text(fill: white, weight: 700, size: 11pt, wrapped(quote.options.at(i).name, longest: 16)),
        )),
      ),
      ..quote.comparison.map(row => (
        if row.kind == "units" { (table.hline(stroke: 0.8pt + accent),) } else { () },
        cell(row, text(fill: if row.kind == "total" { ink } else { muted }, wrapped(row.label, longest: 12))),
        ..group.map(i => cell(row, if row.kind in ("fact", "system") { wrapped(row.cells.at(i)) } else { shrunk(row.cells.at(i)) })),
      )).flatten(),
    ))
  }
}

#let sums(option) = align(right, table(
  columns: (auto, auto),
  stroke: none,
  align: right,
  inset: (left: 16pt, right: 5pt, y: 3.2pt),
  ..option.sums.map(((label, value)) => (text(fill: muted, label), value)).flatten(),
  table.hline(stroke: 0.8pt + accent),
  ..(option.total_label, option.total).map(value => table.cell(
    fill: tint, inset: (y: 6pt), text(weight: 700, size: 11.5pt, value),
  )),
))

#let tick-box = box(baseline: 0.5pt, square(size: 7.5pt, stroke: 0.6pt + ink))

// `closing` shares a page with the last lines, so that it never stands alone.
#let price-table(option, all-rows, first-head, closing, ticks: false) = {
  let keys = option.columns
  // A row stays on one page, unless it is so long that it may not fit on any.
  let is-long(row) = row.description.len() > 900 or row.description.split("\n").len() > 12
  let cells(row) = {
    let description = wrapped(row.description)
    if row.kind == "section" {
      let standing = text(size: 8.6pt, fill: if row.valid { tones.pass } else { tones.error }, row.note)
      let cell = table.cell.with(inset: (top: 8pt), stroke: (bottom: 0.6pt + accent), breakable: false)
      let bold = text.with(weight: 700, fill: accent, size: 10pt)
      return (cell(bold(row.number)), cell(colspan: keys.len() + 1)[#bold(description) #h(0.6em) #standing])
    }
    if row.kind == "subtotal" {
      let cell = table.cell.with(align: right, stroke: (bottom: none), breakable: false)
      return (cell(colspan: keys.len() + 1, description), cell(text(weight: 700, row.amount)))
    }
    if row.mpn != "" { description += [ #h(0.4em)#text(size: 7.6pt, fill: muted, wrapped(row.mpn))] }
    if ticks { description = [#tick-box #h(0.3em) #description] }
    let shade = if row.kind == "included" { muted } else { ink }
    (text(fill: muted, row.number), description, ..keys.map(key => row.at(key)))
      .map(body => table.cell(breakable: is-long(row), text(fill: shade, body)))
  }
  let heads = (labels.number, first-head, ..keys.map(key => labels.at(key))).map(caption)
  let kept = all-rows.rev().slice(0, calc.min(2, all-rows.len()))
  let tail = kept.position(is-long)
  if tail == none { tail = kept.len() }
  let split = all-rows.len() - tail
  // Nor does a system's heading stand alone at the foot of a page.
  let run(start, rows) = {
    let (found, at) = ((), 0)
    while at < start.len() {
      let tied = start.at(at).kind == "section" and at + 1 < start.len() and not is-long(start.at(at + 1))
      if tied {
        let both = rows(..start.slice(at, at + 2).map(cells).flatten())
        found.push(table.cell(colspan: keys.len() + 2, inset: 0pt, stroke: none, breakable: false, both))
      } else { found += cells(start.at(at)) }
      at += if tied { 2 } else { 1 }
    }
    found
  }
  if split > 0 and all-rows.at(split - 1).kind == "section" { split -= 1 }
  set text(size: 9.2pt)
  context {
    let width(key, head) = calc.max(
      measure(head).width,
      ..(option.rows + option.optional).map(row => row.at(key)).dedup().map(value => measure(strong(value)).width),
    ) + 11pt
    let widths = keys.enumerate().map(((index, key)) => width(key, heads.at(index + 2)))
    let rows = table.with(
      columns: (width("number", heads.first()), 1fr, ..widths),
      stroke: (x, y) => (bottom: hairline),
      inset: (x: 5pt, y: 3.9pt),
      align: (x, y) => if x < 2 { left } else { right },
    )
    rows(
      table.header(..heads.map(head => table.cell(fill: tint, inset: (y: 5.5pt), head))),
      ..run(all-rows.slice(0, split), rows),
      table.cell(colspan: keys.len() + 2, inset: 0pt, stroke: none, breakable: false, {
        if split < all-rows.len() { block(below: 0pt, rows(..all-rows.slice(split).map(cells).flatten())) }
        closing
      }),
    )
  }
}

#let title(name, aside) = heading(level: 1)[#wrapped(name) #h(0.5em) #text(size: 10pt, weight: 400, fill: muted, aside)]

#let prices(option, closing) = {
  let has-optional = option.optional.len() > 0
  // The heading repeats on every page that the table reaches, so it says whose lines they are.
  let first = if several { labels.description + " · " + option.short_name } else { labels.description }
  let body = {
    if option.heading != "" { title(option.heading, option.units) }
    price-table(option, option.rows, first, {
      block(above: 5pt, width: 100%, grid(
        columns: (1fr, auto), column-gutter: 2em, align: bottom,
        pad(bottom: 6pt, text(size: 8.6pt, fill: muted, option.circuits)), sums(option),
      ))
      if not has-optional { closing }
    })
  }
  // A short option moves to the next page whole, unless that would leave the first one bare.
  let length = option.rows.map(row => row.description.len() + 70 * row.description.split("\n").len())
  let short = several and option.rows.len() <= 18 and length.sum(default: 0) < 2600
  block(breakable: not short, above: if several { 2.2em } else { 1.3em }, width: 100%, body)
  if has-optional {
    heading(level: 2, labels.optional)
    price-table(option, option.optional, first, ticks: true, {
      block(above: 6pt, text(size: 8.6pt, fill: muted, option.optional_note))
      closing
    })
  }
}

#let acceptance() = block(breakable: false, above: 1.2em, width: 100%, inset: 9pt, stroke: hairline, {
  set text(size: 9.5pt)
  [#text(size: 11pt, fill: accent, weight: 600, labels.acceptance) #h(0.6em) #labels.accept]
  if several {
    grid(
      columns: (1fr,) * calc.min(quote.options.len(), 3),
      gutter: 0.8em,
      ..quote.options.map(option => grid(
        columns: (auto, 1fr), column-gutter: 5pt,
        tick-box,
        [#text(weight: 600, wrapped(option.name)) #h(0.3em) #text(fill: muted, option.units) \ #option.total],
      )),
    )
  }
  v(1.8em)
  grid(
    columns: (2fr, 1.5fr, 1fr, 2fr),
    column-gutter: 1.5em,
    ..(labels.name, labels.order_number, labels.date, labels.signature).map(label => block(
      width: 100%, stroke: (top: 0.5pt + muted), inset: (top: 4pt), caption(label),
    )),
  )
})

#let terms() = {
  heading(level: 2, labels.terms)
  set text(size: 9.3pt)
  let paragraphs = quote.terms.split(regex("\s*\n\s*"))
  for paragraph in paragraphs.slice(0, -1) { par(wrapped(paragraph)) }
  block(sticky: not quote.is_order, wrapped(paragraphs.last()))
}

#let text-table(data, columns, ..style) = table(
  columns: columns,
  stroke: (x, y) => (bottom: hairline),
  inset: (x: 5pt, y: 3.9pt),
  ..style,
  table.header(..data.heads.map(head => table.cell(fill: tint, inset: (y: 5.5pt), caption(head)))),
  ..data.rows.flatten().map(value => table.cell(breakable: false, wrapped(value))),
)

#let remark(each) = [#text(weight: 700, fill: tones.at(each.level), wrapped(each.title + ".")) #wrapped(each.message)]

// On one page, if it fits on any.
#let whole(body) = context {
  let fits = measure(body, width: page.width - 36mm).height < page.height - 40mm
  block(breakable: not fits, above: 2em, width: 100%, body)
}

#let compliance(option) = {
  title(labels.compliance, if several { option.name } else { "" })
  set text(size: 9.2pt)
  text-table(option.compliance, (0.8fr, 1.6fr, 1.3fr, auto))
}

#let site-sheet(option) = {
  let site = option.site
  title(labels.site, if several { option.name } else { "" })
  set text(size: 9.2pt)
  text-table(site.items, (1fr,) + (auto,) * 4, align: (x, y) => if x == 0 { left } else { right })
  block(above: 1.1em, grid(
    columns: (1fr, 1fr),
    column-gutter: 2.2em,
    pairs(site.totals, align: (left, right)),
    {
      for check in site.checks { block(below: 0.7em, remark(check)) }
      text(size: 8.2pt, fill: muted, site.basis)
    },
  ))
}

#let data-sheet(sheet) = {
  let part = heading.with(level: 2, outlined: false)
  title(sheet.name, labels.data_sheet)
  set text(size: 9.2pt)
  text(fill: if sheet.valid { tones.pass } else { tones.error }, weight: 600, sheet.standing)
  block(above: 1.4em, grid(
    columns: (1.35fr, 1fr),
    column-gutter: 2.2em,
    { part(labels.figures); pairs(sheet.highlights) },
    { part(labels.facilities); pairs(sheet.facilities, align: (left, right)) },
  ))
  part(labels.drawing)
  let drawing(..size) = image("drawing-" + sheet.id + ".svg", alt: labels.drawing, ..size)
  // It leaves room for what follows it on the page.
  let tallest = if sheet.speeds.len() + sheet.conditions.len() + sheet.remarks.len() > 3 { 92mm } else { 120mm }
  align(center, context if measure(drawing(width: 170mm)).height > tallest { drawing(height: tallest) } else { drawing(width: 170mm) })
  if sheet.circuits.rows.len() > 0 {
    block(breakable: false, text-table(sheet.circuits, (auto,) * 4 + (1fr,), inset: (left: 5pt, right: 14pt, y: 3.9pt)))
  }
  if sheet.speeds.len() > 0 {
    part(labels.speed)
    grid(
      columns: (1fr, 1fr),
      column-gutter: 1.8em,
      pairs(sheet.speeds, align: (left, right)),
      text(size: 7.6pt, fill: muted, wrapped(sheet.speed_basis)),
    )
  }
  if sheet.conditions.len() + sheet.remarks.len() > 0 {
    part(labels.conditions)
    list(..sheet.conditions.map(wrapped), ..sheet.remarks.map(remark))
  }
}

#letterhead()
#if quote.title != "" { block(above: 1.5em, sticky: true, text(size: 14pt, weight: 600, wrapped(quote.title))) }
#if quote.note != "" { block(above: 1.1em, wrapped(quote.note)) }
#for text in quote.notices { notice(tones.warning, wrapped(text)) }
#if several {
  title(labels.comparison, labels.alternatives)
  comparison()
}
#if quote.changes.len() > 0 {
  heading(level: 2, labels.changes)
  list(..quote.changes.map(wrapped))
}
// The acceptance box would mean little on a page of its own, so it is tied to what precedes it.
#let ending = if not quote.is_order { acceptance() }
#for (index, option) in quote.options.enumerate() {
  let last = index == quote.options.len() - 1 and quote.terms == ""
  prices(option, if last { ending })
}
#if quote.terms != "" {
  terms()
  ending
}
#for option in quote.options {
  if option.compliance.rows.len() > 0 { whole(compliance(option)) }
  if option.site != none { whole(site-sheet(option)) }
}
// The first data sheet may fill the page on which the offer ends.
#for (index, sheet) in quote.sheets.enumerate() {
  if index > 0 { pagebreak(weak: true) }
  whole(data-sheet(sheet))
}
