// The page's own words, in Chinese and in English.

import { stored } from "./dom.js";

const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

const STRINGS = {
  tagline: ["离线中英文校对", "An offline proofreader for Chinese and English"],
  otherLanguage: ["English", "中文"],
  text: ["待校对的文字", "Text to proofread"],
  placeholder: ["在此输入或粘贴文字……", "Type or paste Chinese or English text here…"],
  welcome: [
    "停下笔，错别字、漏字、多字和标点问题就会标出来。也可以把 Word 或 Markdown 文件拖到页面上。文字不会被保存。",
    "Pause, and errors of spelling, grammar and punctuation are marked. You can also drop a Word or Markdown file on the page. Your text is not stored.",
  ],
  example: ["看一个例子", "Try an example"],
  keys: ["F8 下一处 · Shift+F8 上一处 · Esc 返回", "F8 next · Shift+F8 previous · Esc back"],
  length: [(n) => `${n.toLocaleString("zh")} 字符`, (n) => count(n, "character")],

  open: ["打开文件", "Open file"],
  undo: ["撤销", "Undo"],
  copy: ["复制", "Copy"],
  copied: ["已复制", "Copied"],
  notCopied: ["无法复制，文字已选中", "Could not copy; the text is selected"],
  level: ["校对力度", "How much to report"],
  cautious: ["谨慎", "Cautious"],
  balanced: ["均衡", "Balanced"],
  thorough: ["详尽", "Thorough"],
  learner: ["非母语", "Learner"],

  suggestions: ["修改建议", "Suggestions"],
  checking: ["正在校对……", "Checking…"],
  found: [(n) => `${n} 处建议`, (n) => count(n, "suggestion")],
  clean: ["没有发现问题", "Nothing to correct"],
  unchecked: ["未能校对", "Not checked"],
  more: [(n) => `另有 ${n} 处，已在文中标出`, (n) => `${n} more, marked in the text`],
  confidence: [(n) => `把握 ${n}%`, (n) => `${n}% sure`],
  accept: ["接受", "Accept"],
  acceptAll: ["全部接受", "Accept all"],
  accepted: [(n) => `已改正 ${n} 处`, (n) => `Made ${count(n, "correction")}`],
  ignore: ["忽略", "Ignore"],
  allow: [(word) => `将“${word}”加入词典`, (word) => `Add ${word} to dictionary`],
  obstacle: [(why) => `（无法写入文件：${why}）`, (why) => ` (Cannot be saved: ${why}.)`],

  spelling: ["错别字", "Spelling"],
  missing: ["漏字", "Missing"],
  extra: ["多字", "Extra"],
  order: ["顺序", "Order"],
  grammar: ["语法", "Grammar"],
  redundancy: ["赘余", "Redundant"],
  punctuation: ["标点", "Punctuation"],
  consistency: ["用词", "Consistency"],
  custom: ["自定义", "Custom"],

  drop: ["松开即可校对", "Drop the file to check it"],
  oneFile: ["一次只能校对一个文件", "Drop one file at a time"],
  closeFile: ["关闭文件", "Close file"],
  download: ["下载校对稿", "Download"],
  suffix: ["-已校对", "-corrected"],
  tracked: ["未忽略的建议将作为修订写入", "What you do not ignore becomes tracked changes"],
  direct: ["未忽略的建议将直接改正", "What you do not ignore is corrected"],
  readOnly: ["此格式只能校对，不能改写", "This format can be checked but not corrected"],

  dictionary: ["词典", "Dictionary"],
  dictionaryNote: [
    "这些词不会被改动。词典只保存在此浏览器中。",
    "These words are never changed. They are kept in this browser only.",
  ],
  word: ["人名、术语……", "A name or a term"],
  add: ["添加", "Add"],
  remove: [(word) => `删除“${word}”`, (word) => `Remove ${word}`],
  close: ["关闭", "Close"],

  keyNeeded: ["此服务器需要 API 密钥", "This server needs its API key"],
  key: ["API 密钥", "API key"],
  proceed: ["继续", "Continue"],
  retry: ["重试", "Try again"],
  offline: ["连不上服务器。", "The server cannot be reached."],
  refused: [(why) => `无法校对：${why}`, (why) => `Cannot check this: ${why}`],
};

export const EXAMPLE = `春天的读书会

上周六，我们在城南的图书馆举办了第一次读书会。虽然下着小雨，大家还是按时赶到了现场，气氛非常热列。

主持人先介绍了作者的生平,然后请每个人分享自己最喜欢的段落。有位老先生说，阅读不仅能增长知识，还能让人保持建康的心态。他的的发言赢得了一阵掌声。

活动结束后，不少人迫不急待地询问下一次的时间。我们会认真听取大家的意见，再接再励，把读书会办得越来越好。

Our club meets once a month. Last week we recieved a letter from an author who live nearby. She has wrote more then ten books, and she would like to to join us.`;

const chosen = stored("language");

const isEnglish = () => (chosen.get() ?? navigator.language).slice(0, 2) !== "zh";

export function say(name, value) {
  const string = STRINGS[name][Number(isEnglish())];
  return typeof string === "function" ? string(value) : string;
}

export function translatePage() {
  document.documentElement.lang = isEnglish() ? "en" : "zh-Hans";
  const targets = { text: "textContent", label: "ariaLabel", placeholder: "placeholder" };
  for (const [attribute, property] of Object.entries(targets)) {
    for (const each of document.querySelectorAll(`[data-${attribute}]`)) {
      each[property] = say(each.dataset[attribute]);
    }
  }
}

export function switchLanguage() {
  chosen.set(isEnglish() ? "zh" : "en");
  translatePage();
}
