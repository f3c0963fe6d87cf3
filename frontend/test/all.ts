import "./earlier";
import "./text";
import "./transcript";
import "./voice";
