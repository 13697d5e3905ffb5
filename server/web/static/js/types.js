// @ts-check
// The types of the views, as rules/views.py and server/play_view.py build them. Nothing here runs.

/** @typedef {{ type: string } & Record<string, unknown>} Command */

/**
 * @typedef {object} Field
 * @property {string} name
 * @property {string} label
 * @property {"text" | "number" | "switch" | "choice" | "chips" | "cards" | "order"} kind
 * @property {any} value
 * @property {string} placeholder
 * @property {[string | number, string][]} choices
 * @property {string[]} cards
 * @property {number | null} most
 * @property {boolean} required
 * @property {string} key
 * @property {boolean} shared
 * @property {Command | null} afterwards
 */

/**
 * @typedef {object} Action
 * @property {string} label
 * @property {Command} command
 * @property {Field[]} fields
 * @property {string} detail
 * @property {boolean | null} pressed
 * @property {boolean} primary
 * @property {boolean} enabled
 * @property {number} picks
 * @property {string[] | null} if_picked
 * @property {string[]} unless_picked
 * @property {string} tone
 * @property {string} key
 * @property {string} title
 * @property {string} confirm
 */

/**
 * @typedef {object} Group
 * @property {string} label
 * @property {Action[]} actions
 * @property {string} text
 * @property {string[]} cards
 * @property {string} place
 * @property {string} tab
 * @property {boolean} current
 */

/** @typedef {{ side: string, label: string, cards: (string | null)[], total: number | null, backs: number, passed: string[] }} Side */
/** @typedef {{ margin: number, clear: number, wild: number }} Gauge */
/** @typedef {{ label: string, text: string, tone: string, chosen: boolean }} Alternative */
/** @typedef {{ seat: string, name: string, count: number | null, hand: string[] | null }} Seat */
/** @typedef {{ id: string, name: string, value: number | string | null, current: boolean, cards: (string | null)[] | null }} Place */
/** @typedef {{ id: string, type: string, text: string }} Note */
/** @typedef {{ id: string, name: string, sheet: Record<string, any>, joined?: boolean }} Character */

/**
 * @typedef {object} Result
 * @property {string} id
 * @property {string} type
 * @property {string | null} character
 * @property {string} name
 * @property {boolean} open
 * @property {string} title
 * @property {Side[]} sides
 * @property {string} headline
 * @property {string} tone
 * @property {string} line
 * @property {Gauge | null} gauge
 * @property {Alternative[]} meanings
 * @property {string | null} question
 * @property {string} text
 * @property {string} advice
 * @property {boolean} secret
 */

/**
 * @typedef {object} Task
 * @property {boolean} active
 * @property {string} title
 * @property {string} headline
 * @property {string} prompt
 * @property {Side[]} sides
 * @property {string[]} warnings
 * @property {Seat[]} seats
 * @property {Place[]} order
 * @property {number} round
 * @property {{ name: string, value: number }[]} counters
 * @property {string} next
 */

/**
 * @typedef {object} Deck
 * @property {string} id
 * @property {string} name
 * @property {number | null} count
 * @property {number} size
 * @property {number} seen
 * @property {boolean} virtual
 * @property {boolean} exhausted
 * @property {boolean} low
 */

/**
 * @typedef {object} TableCard
 * @property {string} id
 * @property {string} side
 * @property {string | null} card
 * @property {"fresh" | "doubt" | "counted" | "spent" | "pile" | "removed"} status
 * @property {string[]} guesses
 * @property {string} question
 * @property {boolean} left_over
 * @property {boolean} close_up
 */

/**
 * @typedef {object} Option
 * @property {string} key
 * @property {string} label
 * @property {any} default
 * @property {[string | number, string][]} choices
 * @property {number} low
 * @property {number} high
 */

/**
 * @typedef {object} View What the TV is sent. The other pages get this and more.
 * @property {string} campaign
 * @property {string} game_title
 * @property {number} revision
 * @property {boolean} demo
 * @property {boolean} speak
 * @property {"result" | "task"} stage
 * @property {string} announcement
 * @property {Task} task
 * @property {Group[]} actions
 * @property {Result[]} results
 * @property {Deck[]} decks
 * @property {number} doubts
 * @property {{ state: string, lost: boolean, paused: boolean, advice: string[] }} reader
 */

/** @typedef {View & { me: Character, deck: Deck | null, sheet: Option[] }} PlayerView */

/**
 * @typedef {object} JoinView
 * @property {null} me
 * @property {string} campaign
 * @property {{ id: string, name: string, taken: boolean }[]} characters
 * @property {boolean} needs_code
 */

/**
 * @typedef {object} GmKeys
 * @property {string} campaign_id
 * @property {{ name: string, title: string, summary: string, asks: Option[] }[]} games
 * @property {boolean} rules_edited
 * @property {Character[]} characters
 * @property {Record<string, string>} sides
 * @property {Record<string, string[]>} discards
 * @property {(Result | Note)[]} log
 * @property {TableCard[]} cards
 * @property {{ result: string, cards: string[], text: string } | null} repeat
 * @property {string | null} undo
 * @property {string | null} redo
 * @property {string} trouble
 * @property {string} practice
 */

/** @typedef {View & GmKeys} GmView */

export {};
