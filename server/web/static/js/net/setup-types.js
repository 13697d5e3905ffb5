// @ts-check
// The types of the keys that server/views/setup_view.py adds to the GM's view. Nothing here runs.

/**
 * @typedef {object} Proposal
 * @property {string} id
 * @property {string | null} card The name that its place in the row suggests.
 * @property {string | null} read What it is surely read as.
 */

/** @typedef {{ expected: string[], cards: Proposal[], left_over: number }} Lesson */

/**
 * @typedef {object} SetupView
 * @property {{ source: string, phone: boolean, certificate: string, hold_up: boolean }} camera
 * @property {{ state: string }} reader
 * @property {string} public_url
 * @property {string} code
 * @property {{ id: string, character: string, name: string }[]} seat_requests
 * @property {{ on: boolean, trouble: string }} discord
 * @property {Record<string, string>} sides
 * @property {{ next: string, prompt: string } | null} holding Set while cards are held up to the camera.
 * @property {{ raised: (string | null)[], counted: boolean, repeated: (string | null)[], kept: string[] } | null} hands
 * @property {string} practice
 * @property {Lesson | null} lesson
 * @property {string[]} lesson_steps
 * @property {{ lesson: number, cards: string[] }[]} lessons
 */

export {};
