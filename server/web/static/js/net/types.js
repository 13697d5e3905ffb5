// @ts-check
// The types of the views. Nothing here runs. Do not edit: `python -m server.views.script_types` writes this file.

/**
 * @typedef {object} Action From rules/views.py
 * @property {string} label
 * @property {Record<string, any>} command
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
 * @typedef {object} Alternative From rules/views.py
 * @property {string} label
 * @property {string} text
 * @property {string} tone
 * @property {boolean} chosen
 */

/**
 * @typedef {object} Board From rules/views.py
 * @property {string} title
 * @property {string} headline
 * @property {string} tone
 * @property {Member[]} members
 * @property {boolean} over
 * @property {Side | null} against
 * @property {boolean} house_rule
 */

/**
 * @typedef {object} Camera From server/views/setup_view.py
 * @property {string} source
 * @property {string} usual
 * @property {string | null} device
 * @property {string} certificate
 * @property {boolean} phone
 * @property {string} message
 * @property {number} rotate
 * @property {boolean} mirror
 * @property {boolean} hold_up
 * @property {boolean} dutch
 */

/**
 * @typedef {object} Character From rules/state.py
 * @property {string} id
 * @property {string} name
 * @property {Record<string, any>} sheet
 * @property {string} colour
 */

/**
 * @typedef {object} CharacterRecap From server/views/recap.py
 * @property {string} name
 * @property {number} successes
 * @property {number} failures
 * @property {number} results
 * @property {number | null} expected
 * @property {number | null} luck
 * @property {number[]} margins
 * @property {number[]} deck
 * @property {string[]} lines
 */

/**
 * @typedef {object} Deck From server/views/play_view.py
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
 * @typedef {object} Discord From server/views/setup_view.py
 * @property {boolean} on
 * @property {string} trouble
 */

/**
 * @typedef {object} Face From server/views/packs.py
 * @property {string} code
 * @property {string} typed
 * @property {string[]} other_names
 * @property {string} group
 * @property {string} traits
 * @property {number} copies
 * @property {boolean} pictured
 */

/**
 * @typedef {object} Field From rules/views.py
 * @property {string} name
 * @property {string} label
 * @property {"text" | "number" | "switch" | "choice" | "chips" | "cards" | "order" | "deck"} kind
 * @property {any} value
 * @property {string} placeholder
 * @property {[any, string][]} choices
 * @property {string[]} cards
 * @property {number | null} most
 * @property {string} caption
 * @property {boolean} required
 * @property {string} key
 * @property {boolean} shared
 * @property {string} about
 * @property {Record<string, any> | null} afterwards
 */

/**
 * @typedef {object} GameChoice From server/views/views.py
 * @property {string} name
 * @property {string} title
 * @property {string} summary
 * @property {string[]} suits
 * @property {string} needs
 * @property {Option[]} sheet
 * @property {Option[]} asks
 */

/**
 * @typedef {object} Gauge From rules/views.py
 * @property {number} margin
 * @property {number} clear
 * @property {number} wild
 */

/**
 * @typedef {object} GmView From server/views/views.py
 * @property {string} campaign
 * @property {string} campaign_id
 * @property {string} game
 * @property {string} game_title
 * @property {number} revision
 * @property {"result" | "task"} stage
 * @property {string} announcement
 * @property {number | null} difficulty
 * @property {Group[]} actions
 * @property {Task} task
 * @property {boolean} journal
 * @property {Result[]} results
 * @property {Deck[]} decks
 * @property {number} doubts
 * @property {Record<string, string>} sides
 * @property {Option[]} options
 * @property {Record<string, any>} settings
 * @property {Option[]} sheet
 * @property {boolean} deck_each
 * @property {Record<string, string[]>} discards
 * @property {(Result | Note)[]} log
 * @property {string | null} undo
 * @property {string | null} redo
 * @property {(Result | Note)[]} undone
 * @property {Repeat | null} repeat
 * @property {TableCard[]} cards
 * @property {Record<string, [number, number][]>} zones
 * @property {Place[]} places
 * @property {number[][] | null} mat
 * @property {Hands | null} hands
 * @property {string} practice
 * @property {Lesson | null} lesson
 * @property {string[]} lesson_steps
 * @property {number} taught
 * @property {TaughtLesson[]} lessons
 * @property {Camera} camera
 * @property {boolean} phones
 * @property {string} code
 * @property {SeatRequest[]} seat_requests
 * @property {string} public_url
 * @property {Discord} discord
 * @property {string[]} notices
 * @property {PartyMember[]} party
 * @property {Pack[]} packs
 * @property {Invitation | Recap | null} screen
 * @property {boolean} demo
 * @property {Holding | null} holding
 * @property {boolean} speak
 * @property {boolean} sound
 * @property {Reader} reader
 * @property {GameChoice[]} games
 * @property {boolean} rules_edited
 * @property {boolean} guide
 * @property {PartySheet[]} characters
 * @property {("characters" | "tasks" | "cards" | "log")[]} powers
 * @property {string} trouble
 */

/**
 * @typedef {object} Group From rules/views.py
 * @property {string} label
 * @property {Action[]} actions
 * @property {string} text
 * @property {string[]} cards
 * @property {string} place
 * @property {string} tab
 * @property {boolean} current
 */

/**
 * @typedef {object} Hands From server/views/setup_view.py
 * @property {(string | null)[]} raised
 * @property {boolean} counted
 * @property {(string | null)[]} repeated
 * @property {string[]} kept
 */

/**
 * @typedef {object} Holding From server/views/setup_view.py
 * @property {string} next
 * @property {string} prompt
 * @property {boolean} alone
 */

/**
 * @typedef {object} Invitation From server/views/screen.py
 * @property {"invitation"} show
 * @property {string} link
 * @property {string} code
 */

/**
 * @typedef {object} JoinView From server/views/views.py
 * @property {null} me
 * @property {string} campaign
 * @property {string} game_title
 * @property {PartyMember[]} characters
 * @property {string[]} asked
 * @property {("characters" | "tasks" | "cards" | "log")[]} powers
 */

/**
 * @typedef {object} Lesson From server/views/setup_view.py
 * @property {string[]} expected
 * @property {Proposal[]} cards
 * @property {number} left_over
 */

/**
 * @typedef {object} Member From rules/views.py
 * @property {string} id
 * @property {string} name
 * @property {string} status
 * @property {boolean | null} passed
 * @property {string | null} result
 * @property {(string | null)[]} cards
 * @property {boolean} current
 */

/**
 * @typedef {object} Moment From server/views/recap.py
 * @property {string} label
 * @property {Result} result
 */

/**
 * @typedef {object} Note From server/views/log.py
 * @property {string} id
 * @property {string} type
 * @property {string} text
 * @property {string} before
 */

/**
 * @typedef {object} Option From rules/options.py
 * @property {string} key
 * @property {string} label
 * @property {any} default
 * @property {[any, string][]} choices
 * @property {number} low
 * @property {number} high
 * @property {boolean} ask_before_dealing
 */

/**
 * @typedef {object} Pack From server/views/packs.py
 * @property {string} name
 * @property {string} title
 * @property {number} shape
 * @property {boolean} reversible
 * @property {string} version
 * @property {string} pictures
 * @property {boolean} back
 * @property {string[]} jokers
 * @property {string[]} without
 */

/**
 * @typedef {object} PartyMember From server/views/views.py
 * @property {string} id
 * @property {string} name
 * @property {string} colour
 * @property {boolean} joined
 */

/**
 * @typedef {object} PartySheet From server/views/views.py
 * @property {string} id
 * @property {string} name
 * @property {string} colour
 * @property {boolean} joined
 * @property {Record<string, any>} sheet
 */

/**
 * @typedef {object} Place From server/views/setup_view.py
 * @property {string} id
 * @property {string} label
 * @property {string} side
 * @property {boolean} keeps
 * @property {boolean} proposed
 * @property {number | null} facing
 */

/**
 * @typedef {object} PlayerView From server/views/views.py
 * @property {string} campaign
 * @property {string} campaign_id
 * @property {string} game
 * @property {string} game_title
 * @property {number} revision
 * @property {"result" | "task"} stage
 * @property {string} announcement
 * @property {number | null} difficulty
 * @property {Group[]} actions
 * @property {Task} task
 * @property {boolean} journal
 * @property {Result[]} results
 * @property {Deck[]} decks
 * @property {number} doubts
 * @property {Character} me
 * @property {Deck | null} deck
 * @property {Option[]} sheet
 * @property {PartyMember[]} party
 * @property {Pack[]} packs
 * @property {Invitation | Recap | null} screen
 * @property {boolean} demo
 * @property {Holding | null} holding
 * @property {boolean} speak
 * @property {boolean} sound
 * @property {Reader} reader
 * @property {("characters" | "tasks" | "cards" | "log")[]} powers
 */

/**
 * @typedef {object} Proposal From server/views/setup_view.py
 * @property {string} id
 * @property {string | null} card
 * @property {string | null} read
 */

/**
 * @typedef {object} Reader From server/views/views.py
 * @property {string} state
 * @property {boolean} lost
 * @property {string[]} advice
 * @property {boolean} paused
 */

/**
 * @typedef {object} Recap From server/views/screen.py
 * @property {"recap"} show
 * @property {CharacterRecap[]} characters
 * @property {Moment[]} moments
 */

/**
 * @typedef {object} Repeat From server/views/questions.py
 * @property {string} result
 * @property {string[]} cards
 * @property {string} text
 */

/**
 * @typedef {object} Result From rules/views.py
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
 * @property {string} id
 * @property {string} type
 * @property {string | null} character
 * @property {string} name
 * @property {boolean} open
 * @property {string} stakes
 * @property {number | null} [total]
 */

/**
 * @typedef {object} Seat From rules/views.py
 * @property {string} seat
 * @property {string} name
 * @property {number | null} count
 * @property {string[] | null} hand
 */

/**
 * @typedef {object} SeatRequest From server/views/setup_view.py
 * @property {string} id
 * @property {string} character
 * @property {string} name
 */

/**
 * @typedef {object} Side From rules/views.py
 * @property {string} side
 * @property {string} label
 * @property {(string | null)[]} cards
 * @property {number | null} total
 * @property {number} backs
 * @property {string[]} passed
 * @property {string} text
 * @property {[number, number][]} dice
 * @property {boolean} earlier
 */

/**
 * @typedef {object} TableCard From server/views/questions.py
 * @property {string} id
 * @property {string} side
 * @property {string | null} card
 * @property {boolean} sure
 * @property {"fresh" | "doubt" | "counted" | "spent" | "pile" | "removed"} status
 * @property {string[]} guesses
 * @property {string} question
 * @property {boolean} left_over
 * @property {string} place
 * @property {number[][] | null} outline
 * @property {boolean} close_up
 */

/**
 * @typedef {object} Tally From rules/views.py
 * @property {string} name
 * @property {number} value
 * @property {number | null} most
 * @property {string} owner
 */

/**
 * @typedef {object} Task From rules/views.py
 * @property {boolean} active
 * @property {string | null} character
 * @property {string} title
 * @property {string} headline
 * @property {string} stakes
 * @property {string} prompt
 * @property {Side[]} sides
 * @property {number | null} difficulty
 * @property {string[]} warnings
 * @property {Seat[]} seats
 * @property {Turn[]} order
 * @property {number} round
 * @property {Tally[]} counters
 * @property {Board | null} board
 * @property {boolean} house_rule
 * @property {string} next
 */

/**
 * @typedef {object} TaughtLesson From server/views/setup_view.py
 * @property {number} lesson
 * @property {string[]} cards
 */

/**
 * @typedef {object} Turn From rules/views.py
 * @property {string} id
 * @property {string} name
 * @property {number | string | null} value
 * @property {boolean} current
 * @property {(string | null)[] | null} cards
 * @property {string} note
 * @property {boolean} out
 */

/**
 * @typedef {object} View From server/views/views.py
 * @property {string} campaign
 * @property {string} campaign_id
 * @property {string} game
 * @property {string} game_title
 * @property {number} revision
 * @property {"result" | "task"} stage
 * @property {string} announcement
 * @property {number | null} difficulty
 * @property {Group[]} actions
 * @property {Task} task
 * @property {boolean} journal
 * @property {Result[]} results
 * @property {Deck[]} decks
 * @property {number} doubts
 * @property {PartyMember[]} party
 * @property {Pack[]} packs
 * @property {Invitation | Recap | null} screen
 * @property {boolean} demo
 * @property {Holding | null} holding
 * @property {boolean} speak
 * @property {boolean} sound
 * @property {Reader} reader
 */

export {};
