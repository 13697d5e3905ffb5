// @ts-check
// The types of the views, as rules/views.py and server/views/play_view.py build them. Nothing here runs.

/** @typedef {{ type: string } & Record<string, unknown>} Command */

/**
 * @typedef {object} Field
 * @property {string} name
 * @property {string} label
 * @property {"text" | "number" | "switch" | "choice" | "chips" | "cards" | "order" | "deck"} kind
 * @property {any} value
 * @property {string} placeholder
 * @property {[string | number, string][]} choices
 * @property {string[]} cards
 * @property {number | null} most
 * @property {string} caption
 * @property {string[]} without
 * @property {boolean} required
 * @property {string} key
 * @property {boolean} shared
 * @property {string} about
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
/** @typedef {{ id: string, name: string, sheet: Record<string, any>, colour: string }} Character */
/** @typedef {{ id: string, name: string, status: string, passed: boolean | null, result: string | null, cards: (string | null)[], current: boolean }} Member */
/** @typedef {{ title: string, headline: string, tone: string, members: Member[], over: boolean, against: Side | null, house_rule: boolean }} Board */
/** @typedef {{ label: string, result: Result }} Moment */
/** @typedef {{ name: string, successes: number, failures: number, results: number, expected: number | null, luck: number | null, lines: string[] }} CharacterRecap */
/** @typedef {{ show: "recap", moments: Moment[], characters: CharacterRecap[] }} Recap */
/** @typedef {{ show: "invitation", link: string, code: string }} Invitation */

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
 * @property {boolean} house_rule
 * @property {string} stakes
 * @property {number} [total]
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
 * @property {string | null} character
 * @property {string} stakes
 * @property {Board | null} board
 * @property {boolean} house_rule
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
 * @property {boolean} sound
 * @property {boolean} journal
 * @property {string} campaign_id
 * @property {{ id: string, name: string, colour: string, joined: boolean }[]} party
 * @property {Recap | Invitation | null} screen
 * @property {{ next: string, prompt: string, alone: boolean } | null} holding
 * @property {"result" | "task"} stage
 * @property {string} announcement
 * @property {Task} task
 * @property {Group[]} actions
 * @property {Result[]} results
 * @property {Deck[]} decks
 * @property {number} doubts
 * @property {{ state: string, lost: boolean, paused: boolean, advice: string[] }} reader
 */

/** @typedef {View & { me: Character, deck: Deck | null, sheet: Option[], powers: string[] }} PlayerView */

/**
 * @typedef {object} JoinView
 * @property {null} me
 * @property {string} campaign
 * @property {{ id: string, name: string, colour: string, joined: boolean }[]} characters
 * @property {string} game_title
 * @property {string[]} powers
 * @property {string[]} asked The characters whose seats the GM has been asked for.
 */

/**
 * @typedef {object} GmKeys
 * @property {boolean} guide
 * @property {boolean} phones
 * @property {string[]} powers
 * @property {{ name: string, title: string, summary: string, asks: Option[], sheet: Option[] }[]} games
 * @property {boolean} rules_edited
 * @property {Character[]} characters
 * @property {Record<string, string>} sides
 * @property {Record<string, string[]>} discards
 * @property {(Result | Note)[]} log
 * @property {TableCard[]} cards
 * @property {{ result: string, cards: string[], text: string } | null} repeat
 * @property {(Result | Note)[]} undone
 * @property {string | null} undo
 * @property {string | null} redo
 * @property {string} trouble
 * @property {string[]} notices
 * @property {{ usual: string, message: string }} camera
 * @property {string} practice
 */

/** @typedef {View & GmKeys & import("./setup-types.js").SetupView} GmView */

export {};
