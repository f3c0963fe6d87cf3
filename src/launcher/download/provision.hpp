#pragma once

#include "launcher/download/fetch.hpp"
